import { BookmarkPlus, Settings2 } from 'lucide-react';
import { listId, type ServerState } from '#shared/api/servers';
import { formatCount } from '#shared/format';
import { describeTarget } from '#shared/servers/describe';
import { LIST_KINDS, type ListKind } from '#shared/wire/lists';
import { KINDS } from '../../state/entries/kinds';
import { slot } from '../../state/feature';
import { SignInPanel } from './auth/SignInPanel';
import { UnverifiedBadge } from './auth/UnverifiedBadge';
import { select } from '../../state/window-state';
import { buttonFor } from '../../state/command';
import { useEntries } from '../../state/engine';
import { Asking } from './library/Asking';
import { saveServerCommand } from './library/commands';
import { useIsSaved } from '../../state/library';
import { ConnectionActions } from './ConnectionActions';
import { openSettings } from './settings/open';
import { Badge, Notice, Pane, PaneBody, PaneHeader, QuietButton } from '../../ui';
import { isLive } from '../../state/servers';
import { Overview } from './Overview';
import styles from './servers.module.css';
import { ConnectingNotice, connectionFacts, ConnectionNotice } from './status';

const SHOWN_ENTRIES = 30;

function EntryTable({ server, kind }: { server: ServerState; kind: ListKind }) {
  const serverId = server.config.id;
  const entries = useEntries((lists) => lists[listId(serverId, kind)]) ?? [];
  const problem = server.lists[kind]?.problem;
  if (entries.length === 0 && !problem) return null;
  return (
    <div className={styles.offer}>
      <h3>
        {KINDS[kind].title} <span>{formatCount(entries.length)}</span>
      </h3>
      {server.lists[kind]?.growing && (
        <p>More pages are on their way. Disconnecting stops the listing, and keeps these.</p>
      )}
      {problem && <Notice tone="warning" title="This list is incomplete" message={problem} />}
      {entries.slice(0, SHOWN_ENTRIES).map(({ key, summary, title }) => (
        <button key={key} type="button" tabIndex={-1} onClick={() => select({ serverId, kind, key })}>
          <code>{key}</code>
          <span>{summary ?? title}</span>
        </button>
      ))}
      {entries.length > SHOWN_ENTRIES && (
        <p>{formatCount(entries.length - SHOWN_ENTRIES)} more are in the list on the left.</p>
      )}
    </div>
  );
}

export function ServerPane({ server }: { server: ServerState }) {
  const { config, status, lists } = server;
  const offersNothing = status.state === 'connected' && Object.values(lists).every(({ count }) => count === 0);
  const isSaved = useIsSaved(config.id);
  const reviewing = status.state === 'asking' && status.review !== undefined;
  return (
    <Pane label="Server">
      <PaneHeader
        title={config.name}
        actions={
          <>
            {slot('serverActions').map(
              ({ id, icon, button, enabled, run }) =>
                button && (
                  <QuietButton
                    key={id}
                    icon={icon}
                    title={button.title}
                    disabled={enabled?.(server) === false}
                    onClick={() => run(server)}
                  >
                    {button.label}
                  </QuietButton>
                ),
            )}
            {isLive(server) && <ConnectionActions server={server} />}
            {!isSaved && (
              <QuietButton
                icon={BookmarkPlus}
                title="Keep this server for other sessions"
                {...buttonFor(saveServerCommand)}
              >
                Save
              </QuietButton>
            )}
            <QuietButton icon={Settings2} onClick={() => openSettings(config)}>
              Settings
            </QuietButton>
          </>
        }
      >
        <div className={styles.facts}>
          {connectionFacts(server).map((fact) => (
            <Badge key={fact}>{fact}</Badge>
          ))}
        </div>
      </PaneHeader>
      <PaneBody>
        {!reviewing && (
          <code className={styles.target}>
            {describeTarget(config.target)} <UnverifiedBadge config={config} />
          </code>
        )}
        {status.state === 'connecting' && !server.auth && <ConnectingNotice config={config} offer={status.offer} />}
        {status.state === 'asking' ? (
          <Asking key={config.id} config={config} review={status.review} needs={status.needs} />
        ) : (
          <ConnectionNotice server={server} />
        )}
        <SignInPanel server={server} />
        {status.state !== 'asking' && <Overview server={server} />}
        {offersNothing && (
          <Notice tone="neutral">No tools, resources or prompts so far. The log below has what the server said.</Notice>
        )}
        {LIST_KINDS.map((kind) => (
          <EntryTable key={kind} server={server} kind={kind} />
        ))}
      </PaneBody>
    </Pane>
  );
}
