import type { ServerState } from '#shared/api/servers';
import { engine, useWorkspace } from './engine';
import { askForText, askToConfirm } from '../ui';

export const isDown = ({ status }: ServerState): boolean =>
  status.state === 'disconnected' || status.state === 'failed';

export const lostSession = ({ status }: ServerState): boolean =>
  status.state === 'failed' && status.failure.cause === 'session-lost';

/** The server's session is then in use by the process that writes the log, such as a tapped host. */
const isFollowing = (): boolean => useWorkspace.getState().session?.following === true;

export const canResume = (server: ServerState): boolean =>
  isDown(server) && server.resumable && !lostSession(server) && !isFollowing();

/** Continues the server's session where there is one, and otherwise connects anew. */
export const resume = (server: ServerState): Promise<void> =>
  lostSession(server) || isFollowing() ? engine.connect(server.config) : engine.resume(server.config.id);

export const resumeAll = (): Promise<unknown> =>
  Promise.all(useWorkspace.getState().servers.filter(isDown).map(resume));

export async function attach({ config }: ServerState): Promise<void> {
  const sessionId = await askForText({
    title: `Attach to a session of ${config.name}`,
    message: 'Paste the id of a session that another client began. Wirelens joins it without a new initialize.',
    label: 'Mcp-Session-Id',
    action: 'Attach',
  });
  if (sessionId) await engine.resume(config.id, sessionId);
}

/** Asking for a call while its server is down offers to resume. The call itself waits to be asked for again. */
export async function offerToResume(server: ServerState): Promise<void> {
  const agreed = await askToConfirm({
    title: `${server.config.name} is not connected`,
    message: `${canResume(server) ? 'Resume its session' : 'Connect to it'}, then call again. Your arguments and the log are kept.`,
    action: canResume(server) ? 'Resume' : 'Connect',
  });
  if (agreed) await resume(server);
}
