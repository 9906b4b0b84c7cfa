import { Plus, Search } from 'lucide-react';
import { useMemo, useState, type KeyboardEvent } from 'react';
import { select, useWindowState } from '../../state/window-state';
import { useEntries, useWorkspace } from '../../state/engine';
import { IconButton, PaneHeader, TextInput, useHandler } from '../../ui';
import { addServer, searchCommand } from './commands';
import styles from './servers.module.css';
import { flattenTree, selectionOf } from './tree';
import { Tree, TREE_ID } from './TreeView';

export function ServerList() {
  const servers = useWorkspace((workspace) => workspace.servers);
  const lists = useEntries();
  const collapsed = useWindowState((state) => state.collapsed);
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
    <>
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
          onText={setSearch}
          onKeyDown={onSearchKey}
        />
      </div>
      {search && !firstMatch && <p className={styles.noMatch}>Nothing matches. Escape clears the search.</p>}
      <Tree nodes={nodes} />
    </>
  );
}
