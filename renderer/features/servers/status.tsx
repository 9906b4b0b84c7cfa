import type { Failure, ServerState, ServerStatus } from '#shared/api/servers';
import { isTapSession } from '#shared/api/tap';
import type { ServerConfig } from '#shared/servers/config';
import { TRANSPORT_NAMES } from '#shared/servers/describe';
import { newServer } from '#shared/servers/target';
import { useWorkspace } from '../../state/engine';
import { Button, Notice } from '../../ui';
import { UnverifiedBadge } from './auth/UnverifiedBadge';
import { openSettings } from './settings/open';
import { ConnectionActions } from './ConnectionActions';
import { isDown } from '../../state/resume';
import { connectAs, isWaiting, retype, useSelectedServer } from '../../state/servers';
import styles from './servers.module.css';

const STATUS_WORDS: Record<ServerStatus['state'], string> = {
  disconnected: 'Disconnected',
  asking: 'Waiting for you',
  connecting: 'Connecting',
  connected: 'Connected',
  failed: 'Failed',
};

/** Wirelens has no connection of its own, but a live tap shows that a host has one. */
function isTapped({ state }: ServerStatus): boolean {
  const { session } = useWorkspace.getState();
  return state === 'disconnected' && session?.following === true && isTapSession(session.id);
}

function statusWord(status: ServerStatus): string {
  if (isTapped(status)) return 'In use by a host';
  return isWaiting(status) ? 'Waiting for the server' : STATUS_WORDS[status.state];
}

/** Each state has its own shape, so colour is never the only sign. */
export function StatusDot({ status }: { status: ServerStatus }) {
  const word = statusWord(status);
  return (
    <i
      role="img"
      aria-label={word}
      title={word}
      className={styles.dot}
      data-state={isWaiting(status) ? 'connecting' : isTapped(status) ? 'connected' : status.state}
    />
  );
}

export function connectionFacts({ transport, stateful, revision, status }: ServerState): string[] {
  const session =
    transport === 'http' && status.state === 'connected' ? (stateful ? 'stateful' : 'stateless') : undefined;
  return [transport && TRANSPORT_NAMES[transport], session, revision].filter((fact) => fact !== undefined);
}

function headline({ config, status }: ServerState): string {
  if (isTapped(status)) return `A host is using ${config.name}`;
  if (isWaiting(status)) return `Waiting for ${config.name} to come back`;
  return status.state === 'failed' ? `No connection to ${config.name}` : `${config.name} is disconnected`;
}

/** The URL's credentials and query come along only within its origin, and so do the headers. */
function movedTo(config: ServerConfig, url: string): ServerConfig {
  const { target } = config;
  if (target.kind !== 'url') return newServer({ kind: 'url', url });
  const [, start = '', query = ''] = /^(\w+:\/\/[^/?#]*)[^?]*(.*)$/.exec(target.url) ?? [];
  const { origin, pathname } = new URL(url);
  const staysLocal = [start, origin].every((address) =>
    /\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/.test(address),
  );
  if (start.replace(/\/\/.*@/, '//') === origin)
    return { ...config, target: { ...target, url: start + pathname + query } };
  return staysLocal ? { ...config, target: { ...target, url: url + query } } : newServer({ kind: 'url', url });
}

function SuggestedUrl({ config, url }: { config: ServerConfig; url: string | undefined }) {
  if (url === undefined) return null;
  return (
    <Button size="small" variant="primary" onClick={() => connectAs(config, movedTo(config, url))}>
      Connect to {url}
    </Button>
  );
}

export function ConnectingNotice({ config, offer }: { config: ServerConfig; offer: Failure | undefined }) {
  if (!offer)
    return (
      <Notice tone="neutral" title="Connecting…">
        Each attempt shows in the log below.
      </Notice>
    );
  return (
    <Notice
      tone="warning"
      title="This may be an HTTP server"
      failure={{
        ...offer,
        hint: 'The command keeps running until you disconnect it, and connects here if it does answer on stdio.',
      }}
      action={<SuggestedUrl config={config} url={offer.suggestedUrl} />}
    />
  );
}

/** Why a server cannot be used, with the way back. Nothing unless it is disconnected or has failed. */
export function ConnectionNotice({ server, brief }: { server: ServerState; brief?: boolean }) {
  if (!isDown(server)) return null;
  const { config, status } = server;
  const failure = status.state === 'failed' ? status.failure : undefined;
  return (
    <Notice
      tone={isWaiting(status) ? 'warning' : failure ? 'danger' : 'neutral'}
      title={headline(server)}
      failure={brief && failure ? { message: failure.message } : failure}
      action={
        <>
          <SuggestedUrl config={config} url={failure?.suggestedUrl} />
          <ConnectionActions server={server} secondary={failure?.suggestedUrl !== undefined} />
          {server.answered && (
            <Button size="small" onClick={() => retype(config)}>
              Retype values
            </Button>
          )}
          <Button size="small" onClick={() => openSettings(config)}>
            Edit settings
          </Button>
        </>
      }
    />
  );
}

export function ServerStatusItem() {
  const server = useSelectedServer();
  return (
    server && (
      <>
        <StatusDot status={server.status} />
        <b>{server.config.name}</b>
        <span>{[statusWord(server.status), ...connectionFacts(server)].join(' · ')}</span>
        <UnverifiedBadge config={server.config} />
      </>
    )
  );
}
