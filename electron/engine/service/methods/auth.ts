import type { AuthApi } from '#shared/api/auth';
import type { Service } from '../service';
import type { WindowSession } from '../window/session';
import { signOut } from '../window/sign-out';

export function authApi(service: Service, session: WindowSession): AuthApi {
  const authOf = (serverId: string) => {
    const auth = session.server(serverId).sync?.connection.auth;
    if (!auth) throw new Error('Connect to the server first.');
    return auth;
  };
  return {
    answerAuthConsent: (serverId, allow) => authOf(serverId).answerConsent(allow),
    cancelAuth: (serverId) => authOf(serverId).cancel(),
    refreshAuth: (serverId) => authOf(serverId).refresh(),
    signOut: (serverId) => signOut(session, serverId, service.servers()),
  };
}
