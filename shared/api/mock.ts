export interface MockApi {}
