import { useWorkspace } from '../../state/engine';
import { deferred } from '../../ui/deferred';
import { useCheck } from './store';

const CheckPane = deferred(() => import('./CheckPane'));

/** Covers the stage that it is mounted in, and leaves the log in view. */
export function CheckHost() {
  const serverId = useCheck((check) => check.serverId);
  const server = useWorkspace(({ servers }) => servers.find(({ config }) => config.id === serverId));
  return server && <CheckPane server={server} />;
}
