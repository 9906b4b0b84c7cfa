export interface FindingsApi {}
