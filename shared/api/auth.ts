export interface AuthApi {}
