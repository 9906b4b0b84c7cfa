export interface TapApi {}
