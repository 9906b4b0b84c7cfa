import { useEffect, useEffectEvent, useRef, useState, type KeyboardEvent } from 'react';
import { select, setCollapsed, useWindowState } from '../../state/window-state';
import { focusEntry } from '../../state/entries/focus';
import { ContextMenu } from '../../ui';
import { useChanges } from './ChangeMarks';
import { serverMenu } from './commands';
import styles from './servers.module.css';
import { nodeIdOf, selectionOf, type TreeNode } from './tree';
import { nodeLabel, TreeRowContent } from './TreeRow';

export const TREE_ID = 'server-tree';

const ROW_REM = 1.625;
const SPARE_ROWS = 8;
const PAGE_ROWS = 15;
const rowPixels = () => ROW_REM * parseFloat(getComputedStyle(document.documentElement).fontSize);

/** Draws only the rows in view. The focus stays on the tree, and a cursor names the row that it acts on. */
export function Tree({ nodes }: { nodes: TreeNode[] }) {
  const ref = useRef<HTMLDivElement>(null);
  const selectedId = useWindowState(({ selection }) => selection && nodeIdOf(selection));
  const [groupCursor, setGroupCursor] = useState<{ id: string; beside?: string }>();
  const changes = useChanges();
  const [top, setTop] = useState(0);
  const cursorId = groupCursor && groupCursor.beside === selectedId ? groupCursor.id : selectedId;
  const cursor = nodes.findIndex(({ id }) => id === cursorId);
  const first = Math.max(0, Math.min(top, nodes.length - 1) - SPARE_ROWS);
  const shown = nodes.slice(first, first + Math.ceil(screen.height / rowPixels()) + 2 * SPARE_ROWS);

  const revealCursor = useEffectEvent(() => {
    const view = ref.current;
    if (!view || cursor < 0) return;
    const row = rowPixels();
    view.scrollTo({ top: Math.min(cursor * row, Math.max(view.scrollTop, (cursor + 1) * row - view.clientHeight)) });
  });
  useEffect(() => revealCursor(), [cursor]);

  function moveTo(node: TreeNode | undefined) {
    if (!node) return;
    const selection = selectionOf(node);
    setGroupCursor(selection ? undefined : { id: node.id, beside: selectedId });
    if (selection) select(selection);
  }

  function onKeyDown(event: KeyboardEvent) {
    const node = nodes[cursor];
    const step = (rows: number) => moveTo(nodes[Math.max(0, Math.min(nodes.length - 1, cursor + rows))]);
    const action = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      PageDown: () => step(PAGE_ROWS),
      PageUp: () => step(-PAGE_ROWS),
      Home: () => step(-Infinity),
      End: () => step(Infinity),
      ArrowRight: () => (node?.open === false ? setCollapsed(node.id, false) : node?.open && step(1)),
      ArrowLeft: () =>
        node?.open ? setCollapsed(node.id, true) : moveTo(nodes.find(({ id }) => id === node?.parentId)),
      Enter: () =>
        node?.level === 3
          ? focusEntry({ serverId: node.server.config.id, kind: node.kind, key: node.entry.key })
          : node && setCollapsed(node.id, node.open),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  return (
    <ContextMenu
      ref={ref}
      id={TREE_ID}
      role="tree"
      aria-label="Servers and what they offer"
      aria-activedescendant={cursor >= first && cursor < first + shown.length ? `${TREE_ID}-${cursor}` : undefined}
      tabIndex={0}
      className={styles.tree}
      items={() => (nodes[cursor] ? serverMenu(nodes[cursor].server) : [])}
      onKeyDown={onKeyDown}
      onScroll={(event) => setTop(Math.floor(event.currentTarget.scrollTop / rowPixels()))}
    >
      <div style={{ height: `${nodes.length * ROW_REM}rem`, paddingTop: `${first * ROW_REM}rem` }}>
        {shown.map((node, index) => (
          <div
            key={node.id}
            id={`${TREE_ID}-${first + index}`}
            role="treeitem"
            aria-label={nodeLabel(node)}
            aria-level={node.level}
            aria-expanded={node.open}
            aria-selected={node.id === selectedId}
            data-cursor={node.id === cursorId}
            title={node.level === 3 ? (node.entry.problem ?? node.entry.summary) : undefined}
            className={styles.row}
            style={{ height: `${ROW_REM}rem` }}
            onMouseDown={({ button }) => button !== 0 && moveTo(node)}
            onClick={() => {
              moveTo(node);
              if (node.level === 2) setCollapsed(node.id, node.open);
            }}
          >
            <TreeRowContent node={node} changes={changes} />
          </div>
        ))}
      </div>
    </ContextMenu>
  );
}
