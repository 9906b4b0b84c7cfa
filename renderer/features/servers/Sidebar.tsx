import { Plus, Search } from 'lucide-react';
import { useMemo, useState, type KeyboardEvent } from 'react';
import { ConnectBox } from '../connect/ConnectBox';
import { select, useDesk } from '../../state/desk/store';
import { useEntries, useWorkspace } from '../../state/engine';
import { LibraryDialogs } from '../library/LibraryDialogs';
import { SavedCalls } from '../library/SavedCalls';
import { SavedServers } from '../library/SavedServers';
import { SessionsSection } from '../sessions/SessionsSection';
import { Dialog, IconButton, PaneHeader, TextInput } from '../../ui';
import { useHandler } from '../../ui/handlers';
import { useAddServer } from './actions';
import { addServer, searchCommand } from './commands';
import styles from './servers.module.css';
import { flattenTree, selectionOf } from './tree';
import { Tree, TREE_ID } from './TreeView';

const closeAddServer = () => useAddServer.setState({ open: false });

export function Sidebar() {
  const servers = useWorkspace((workspace) => workspace.servers);
  const lists = useEntries();
  const collapsed = useDesk((desk) => desk.collapsed);
  const adding = useAddServer(({ open }) => open);
  const [search, setSearch] = useState('');
  const searchBox = useHandler<HTMLInputElement>(searchCommand.id, (box) => box.focus());
  const nodes = useMemo(() => flattenTree(servers, lists, collapsed, search), [servers, lists, collapsed, search]);
  const firstMatch = nodes.find(({ level }) => level === 3);

  function onSearchKey(event: KeyboardEvent) {
    if (event.key === 'Escape') setSearch('');
    if ((event.key !== 'ArrowDown' && event.key !== 'Enter') || !firstMatch) return;
    event.preventDefault();
    select(selectionOf(firstMatch));
    document.getElementById(TREE_ID)?.focus();
  }

  return (
    <div className={styles.sidebar}>
      <PaneHeader
        title="Servers"
        actions={<IconButton icon={Plus} label="Add a server" shortcut={addServer.shortcut} onClick={addServer.run} />}
      />
      <div className={styles.search}>
        <Search />
        <TextInput
          ref={searchBox}
          aria-label="Find a tool, resource or prompt"
          placeholder="Find"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={onSearchKey}
        />
      </div>
      {search && !firstMatch && <p className={styles.noMatch}>Nothing matches. Escape clears the search.</p>}
      <Tree nodes={nodes} />
      <SavedCalls />
      <SavedServers />
      <SessionsSection />
      <LibraryDialogs />
      {adding && (
        <Dialog title="Add a server" onClose={closeAddServer}>
          <ConnectBox onDone={closeAddServer} />
        </Dialog>
      )}
    </div>
  );
}
