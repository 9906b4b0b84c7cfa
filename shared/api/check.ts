export interface CheckApi {}
