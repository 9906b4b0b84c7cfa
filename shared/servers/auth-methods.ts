export const AUTH_METHODS = ['oauth', 'none', 'bearer', 'client-credentials', 'enterprise', 'jwt-bearer'] as const;

/** The value of the Authorization header. A token is often pasted with its scheme. */
export const bearerValue = (token: string): string => `Bearer ${token.trim().replace(/^Bearer +/i, '')}`;
