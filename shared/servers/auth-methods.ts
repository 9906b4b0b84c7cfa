export const AUTH_METHODS = ['oauth', 'none', 'bearer', 'client-credentials', 'enterprise', 'jwt-bearer'] as const;
