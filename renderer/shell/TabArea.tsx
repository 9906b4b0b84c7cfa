import type { MouseEvent } from 'react';
import { Maximize2, Minimize2, Server, X, type LucideIcon } from 'lucide-react';
import { EntryView } from '../features/calls/EntryView';
import { ConnectBox } from '../features/servers/connect/ConnectBox';
import { ServerPane } from '../features/servers/ServerPane';
import { useWorkspace } from '../state/engine';
import { KINDS } from '../state/entries/kinds';
import { slot, Slot, type TabKind } from '../state/feature';
import { chosenOf, useSelectedServer } from '../state/servers';
import { closeTab, showTab } from '../state/tabs';
import { entryId, tabId, useWindowState, type Tab } from '../state/window-state';
import { IconButton, PaneBoundary, Tabs, useHandler } from '../ui';
import { TAB_AREA, toggleEnlarged, useEnlargeable } from '../ui/enlarge';
import styles from './app.module.css';
import { closeTabCommand, nextTabCommand, previousTabCommand } from './commands';

/** The first tab shows whatever is chosen in the tree, and cannot be closed. */
const SELECTION_TAB = 'selection';

function TabLabel({ icon: Icon, title, about, id }: { icon: LucideIcon; title: string; about?: string; id?: string }) {
  function close(event: MouseEvent) {
    event.stopPropagation();
    closeTab(id);
  }
  return (
    <>
      <Icon />
      <span title={about ?? title}>
        {title} {about && <small>{about}</small>}
      </span>
      {id && <X className={styles.close} onMouseDown={(event) => event.preventDefault()} onClick={close} />}
    </>
  );
}

/** Those of a server that has gone, or of a kind that this version lacks, are left out. */
function useOpenTabs() {
  const tabs = useWindowState((state) => state.tabs);
  const servers = useWorkspace((workspace) => workspace.servers);
  return tabs.flatMap((tab) => {
    const kind = slot('tabs').find(({ id }) => id === tab.kind);
    const name = servers.find(({ config }) => config.id === tab.serverId)?.config.name;
    return kind && (name || !tab.serverId) ? { id: tabId(tab), tab, kind, about: tab.entry?.key ?? name } : [];
  });
}

function useSelectedEntry() {
  const selection = useWindowState((state) => state.selection);
  const serverId = useWorkspace(({ servers }) => chosenOf(servers, selection?.serverId)?.config.id);
  return { serverId, at: selection?.kind && selection.serverId === serverId ? selection : undefined };
}

function SelectionLabel() {
  const { serverId, at } = useSelectedEntry();
  const name = useWorkspace(({ servers }) => chosenOf(servers, serverId)?.config.name);
  return <TabLabel icon={at ? KINDS[at.kind].icon : Server} title={at?.key ?? name ?? 'Connect'} />;
}

function TabView({ open }: { open?: { tab: Tab; kind: TabKind } }) {
  const { at } = useSelectedEntry();
  const server = useSelectedServer();
  // Nothing can be done with a server before its questions are answered.
  if (open && !(open.tab.serverId && server?.status.state === 'asking')) return <open.kind.View tab={open.tab} />;
  if (!server)
    return (
      <div className={styles.screen}>
        <ConnectBox />
      </div>
    );
  if (at && server.status.state !== 'asking') return <EntryView key={entryId(at)} server={server} at={at} />;
  return <ServerPane key={server.config.id} server={server} />;
}

export function TabArea() {
  const tabs = useOpenTabs();
  const activeId = useWindowState((state) => state.activeTab);
  const selection = useWindowState((state) => state.selection);
  const open = tabs.find(({ id }) => id === activeId);
  const area = useEnlargeable(TAB_AREA);
  const enlarged = area.attributes['data-enlarged'];
  const ids = [undefined, ...tabs.map(({ id }) => id)];
  const step = (by: number) => showTab(ids.at((ids.indexOf(open?.id) + by) % ids.length));
  const next = useHandler<HTMLDivElement>(nextTabCommand.id, () => step(1));
  const previous = useHandler<HTMLDivElement>(previousTabCommand.id, () => step(-1));
  return (
    <div ref={next} className={styles.tabArea} {...area.attributes}>
      <div ref={previous} className={styles.strip}>
        <Tabs
          label="Open tabs"
          value={open?.id ?? SELECTION_TAB}
          onChange={(id) => showTab(id === SELECTION_TAB ? undefined : id)}
          tabs={[
            { id: SELECTION_TAB, label: <SelectionLabel /> },
            ...tabs.map(({ id, kind: { icon, title }, about }) => ({
              id,
              label: <TabLabel icon={icon} title={title} about={about} id={id} />,
            })),
          ]}
        />
        <IconButton
          icon={enlarged ? Minimize2 : Maximize2}
          label={enlarged ? 'Restore the panes' : 'Enlarge the tab'}
          onClick={() => toggleEnlarged(area.id)}
        />
        <IconButton
          icon={X}
          label="Close the tab"
          command={closeTabCommand.id}
          shortcut={closeTabCommand.shortcut}
          disabled={!open}
          onClick={() => closeTab(open?.id)}
        />
      </div>
      <div className={styles.tabView} data-tab-view tabIndex={-1}>
        <Slot name="tabNotices" />
        <PaneBoundary key={open?.id} name="This tab" subject={selection}>
          <TabView open={open} />
        </PaneBoundary>
        <Slot name="tabOverlays" />
      </div>
    </div>
  );
}
