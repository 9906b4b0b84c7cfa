import type { ServerState, ServerStatus } from '#shared/api/servers';
import { TRANSPORT_NAMES } from '#shared/servers/describe';
import { Button, Notice, toastError } from '../ui';
import { openSettings } from '../settings/store';
import { connect } from './actions';
import styles from './servers.module.css';

export const STATUS_WORDS: Record<ServerStatus['state'], string> = {
  disconnected: 'Disconnected',
  asking: 'Waiting for you',
  connecting: 'Connecting',
  connected: 'Connected',
  failed: 'Failed',
};

/** Each state has its own shape, so colour is never the only sign. */
export function StatusDot({ status }: { status: ServerStatus }) {
  const word = STATUS_WORDS[status.state];
  return <i role="img" aria-label={word} title={word} className={styles.dot} data-state={status.state} />;
}

export function connectionFacts({ transport, stateful, revision, status }: ServerState): string[] {
  const session =
    transport === 'http' && status.state === 'connected' ? (stateful ? 'stateful' : 'stateless') : undefined;
  return [transport && TRANSPORT_NAMES[transport], session, revision].filter((fact) => fact !== undefined);
}

/** Why a server cannot be used, with the way back. Nothing while it is connected or connecting. */
export function ConnectionNotice({ server: { config, status } }: { server: ServerState }) {
  if (status.state === 'connected' || status.state === 'connecting') return null;
  const failed = status.state === 'failed';
  return (
    <Notice
      tone={failed ? 'danger' : 'neutral'}
      title={failed ? `No connection to ${config.name}` : `${config.name} is disconnected`}
      failure={failed ? status.failure : undefined}
      action={
        <>
          <Button size="small" onClick={() => void connect(config).catch(toastError)}>
            {failed ? 'Retry' : 'Reconnect'}
          </Button>
          <Button size="small" onClick={() => openSettings(config)}>
            Edit settings
          </Button>
        </>
      }
    />
  );
}
