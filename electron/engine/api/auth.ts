import type { AuthApi } from '#shared/api/auth';
import type { LogView } from './log';

export const authApi = (_view: LogView): AuthApi => ({});
