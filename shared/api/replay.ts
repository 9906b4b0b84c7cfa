export interface ReplayApi {}
