import type { ServerState, ServerStatus } from '#shared/api/servers';
import { TRANSPORT_NAMES } from '#shared/servers/describe';
import { Button, Notice } from '../ui';
import { openSettings } from '../settings/store';
import { ConnectionActions } from '../sessions/ConnectionActions';
import { isDown } from '../sessions/resume';
import { isWaiting } from './actions';
import styles from './servers.module.css';

const STATUS_WORDS: Record<ServerStatus['state'], string> = {
  disconnected: 'Disconnected',
  asking: 'Waiting for you',
  connecting: 'Connecting',
  connected: 'Connected',
  failed: 'Failed',
};

export const statusWord = (status: ServerStatus): string =>
  isWaiting(status) ? 'Waiting for the server' : STATUS_WORDS[status.state];

/** Each state has its own shape, so colour is never the only sign. */
export function StatusDot({ status }: { status: ServerStatus }) {
  const word = statusWord(status);
  return (
    <i
      role="img"
      aria-label={word}
      title={word}
      className={styles.dot}
      data-state={isWaiting(status) ? 'connecting' : status.state}
    />
  );
}

export function connectionFacts({ transport, stateful, revision, status }: ServerState): string[] {
  const session =
    transport === 'http' && status.state === 'connected' ? (stateful ? 'stateful' : 'stateless') : undefined;
  return [transport && TRANSPORT_NAMES[transport], session, revision].filter((fact) => fact !== undefined);
}

function headline({ config, status }: ServerState): string {
  if (isWaiting(status)) return `Waiting for ${config.name} to come back`;
  return status.state === 'failed' ? `No connection to ${config.name}` : `${config.name} is disconnected`;
}

/** Why a server cannot be used, with the way back. Nothing unless it is disconnected or has failed. */
export function ConnectionNotice({ server }: { server: ServerState }) {
  if (!isDown(server)) return null;
  const { config, status } = server;
  const failure = status.state === 'failed' ? status.failure : undefined;
  return (
    <Notice
      tone={isWaiting(status) ? 'warning' : failure ? 'danger' : 'neutral'}
      title={headline(server)}
      failure={failure}
      action={
        <>
          <ConnectionActions server={server} />
          <Button size="small" onClick={() => openSettings(config)}>
            Edit settings
          </Button>
        </>
      }
    />
  );
}
