export interface DiagramApi {}
