export interface StatsApi {}
