import type { AuthApi } from '#shared/api/auth';
import { signOut } from '../session/sign-out';
import type { LogView } from './log';

export function authApi(view: LogView): AuthApi {
  const authOf = (serverId: string) => {
    const auth = view.workspace.server(serverId).mirror?.connection.auth;
    if (!auth) throw new Error('Connect to the server first.');
    return auth;
  };
  return {
    answerAuthConsent: (serverId, allow) => authOf(serverId).answerConsent(allow),
    cancelAuth: (serverId) => authOf(serverId).cancel(),
    refreshAuth: (serverId) => authOf(serverId).refresh(),
    signOut: (serverId) => signOut(view.workspace, serverId),
  };
}
