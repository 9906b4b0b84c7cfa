import { useState, type ReactNode } from 'react';
import type { Overview as ServerOverview } from '#shared/api/protocol';
import type { ServerState } from '#shared/api/servers';
import { isTapSession } from '#shared/api/tap';
import { clip, formatBytes } from '#shared/format';
import { compactJson } from '#shared/json/layout';
import { entriesAt } from '#shared/json/spans';
import { asString, dig, tryParse } from '#shared/json/value';
import type { ServerConfig, ServerOptions } from '#shared/servers/config';
import { useEngineQuery } from '../../state/queries';
import { select } from '../../state/window-state';
import { engine, useWorkspace } from '../../state/engine';
import { revealRow } from '../../state/log/view';
import { LongText } from '../../ui/LongText';
import { CAPABILITY_LABELS, LogLevelField, RootsField } from './settings/OptionFields';
import { openSettings } from './settings/open';
import { Badge, Button, toastError } from '../../ui';
import styles from './overview.module.css';

const SHORT_CHARS = 200;
const SHOWN_BADGES = 30;

function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={label} className={styles.fact}>
      <span>{label}</span>
      <div>{children}</div>
    </div>
  );
}

const Badges = ({ labels }: { labels: string[] }) =>
  labels.length === 0
    ? 'None'
    : labels.slice(0, SHOWN_BADGES).map((label, index) => <Badge key={index}>{clip(label, SHORT_CHARS)}</Badge>);

function capabilityLabels(capabilities = '{}'): string[] {
  return entriesAt(capabilities)
    .filter(([name]) => name !== 'extensions')
    .map(([name, value]) => {
      const options = entriesAt(value).flatMap(([option, on]) => (on === 'false' ? [] : [option]));
      return options.length > 0 ? `${name}: ${options.join(', ')}` : String(name);
    });
}

function identity(serverInfo: string | undefined): string {
  if (serverInfo === undefined) return 'Not given';
  const info = tryParse(serverInfo);
  const parts = ['title', 'name', 'version'].flatMap((key) => asString(dig(info, key)) ?? []);
  return clip(parts.join(' · ') || compactJson(serverInfo), SHORT_CHARS);
}

function ServerFacts({ server, overview }: { server: ServerState; overview: ServerOverview }) {
  const { rowId, serverInfo, capabilities, instructions, extensions, toolBytes, largestTools } = overview;
  const others = overview.supportedRevisions.filter((revision) => revision !== server.revision);
  return (
    <div role="group" aria-label="About the server">
      <Fact label="Server">
        <button type="button" title="Show the server’s own words in the log" onClick={() => revealRow(rowId)}>
          {identity(serverInfo)}
        </button>
      </Fact>
      <Fact label="Revision">
        {server.revision} {others.length > 0 && <small>also {clip(others.join(', '), SHORT_CHARS)}</small>}
      </Fact>
      <Fact label="Capabilities">
        <Badges labels={capabilityLabels(capabilities)} />
      </Fact>
      <Fact label="Extensions">
        <Badges labels={extensions} />
      </Fact>
      {largestTools.length > 0 && (
        <Fact label="Tool definitions">
          {formatBytes(toolBytes)} <small>largest:</small>
          {largestTools.slice(0, 3).map(({ name, bytes }, index) => (
            <button
              key={index}
              type="button"
              onClick={() => select({ serverId: server.config.id, kind: 'tools', key: name })}
            >
              {clip(name, SHORT_CHARS)} <small>{formatBytes(bytes)}</small>
            </button>
          ))}
        </Fact>
      )}
      {instructions && (
        <Fact label="Instructions">
          <LongText text={instructions} lines={5} />
        </Fact>
      )}
    </div>
  );
}

function LiveRoots({ config: { id, options } }: { config: ServerConfig }) {
  const [edited, setEdited] = useState<ServerOptions['roots']>();
  async function apply(roots: ServerOptions['roots']) {
    const filled = roots.filter(({ uri }) => uri.trim());
    await engine.setRoots(id, filled);
    setEdited(undefined);
  }
  return (
    <>
      <RootsField roots={edited ?? options.roots} onChange={setEdited} />
      {edited && (
        <Button size="small" variant="primary" className={styles.apply} onClick={() => apply(edited)}>
          Apply roots
        </Button>
      )}
    </>
  );
}

function ClientFacts({ config }: { config: ServerConfig }) {
  const { clientName, capabilities, logLevel } = config.options;
  const edit = { title: 'Change this in the settings', onClick: () => openSettings(config, 'protocol') };
  return (
    <div role="group" aria-label="About the client">
      <Fact label="Client">
        <button type="button" {...edit}>
          {clientName || 'No name'}
        </button>
      </Fact>
      <Fact label="Declares">
        <button type="button" {...edit}>
          {capabilities.map((name) => CAPABILITY_LABELS[name]).join(', ') || 'No capabilities'}
        </button>
      </Fact>
      <LogLevelField
        level={logLevel}
        onChange={(level) => void engine.setLogLevel(config.id, level).catch(toastError)}
      />
      {capabilities.includes('roots') && <LiveRoots config={config} />}
    </div>
  );
}

export function Overview({ server }: { server: ServerState }) {
  const { config, status, lists } = server;
  // In a tapped run the client was the host, whose own words are in the log.
  const isHosts = useWorkspace(({ session }) => session && isTapSession(session.id)) && status.state === 'disconnected';
  const { data } = useEngineQuery(['overview', config.id, status.state, lists.tools?.version], () =>
    engine.overview(config.id),
  );
  return (
    data && (
      <div className={styles.overview}>
        <ServerFacts server={server} overview={data} />
        {!isHosts && <ClientFacts config={config} />}
      </div>
    )
  );
}
