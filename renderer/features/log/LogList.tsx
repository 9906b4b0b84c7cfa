import { ArrowDownToLine, ListX, Radio } from 'lucide-react';
import type { CSSProperties, MouseEvent } from 'react';
import { plural } from '#shared/format';
import { useLogState, useWorkspace } from '../../state/engine';
import { Button, ContextMenu, EmptyState } from '../../ui';
import { onListKey } from './keys';
import styles from './list.module.css';
import { HeadingRow, LogRow, rowElementId } from './LogRow';
import { heldRow, useVisibleRows } from './page';
import { rowMenu } from './row-menu';
import { includes } from '../../state/log/selection';
import { followTail, selectRow, setQuery, useLog } from '../../state/log/view';
import { useScroller } from './use-scroller';

function rowIdAt({ target }: MouseEvent): number | undefined {
  const id = target instanceof Element ? target.closest<HTMLElement>('[data-row]')?.dataset.row : undefined;
  return id === undefined ? undefined : Number(id);
}

// On press, since in a flood another row is under the pointer by the release.
function onPress(event: MouseEvent) {
  const id = rowIdAt(event);
  if (id === undefined || event.button !== 0) return;
  selectRow(id, event.shiftKey ? 'range' : event.ctrlKey || event.metaKey ? 'toggle' : 'only');
}

function menuAt(event: MouseEvent) {
  const { activeId, selection } = useLog.getState();
  const row = heldRow(event.button === 2 ? rowIdAt(event) : (activeId ?? rowIdAt(event)));
  if (!row) return [];
  if (!includes(selection, row.id)) selectRow(row.id);
  return rowMenu(row);
}

function NoRows() {
  const { total, matched, progress } = useLogState();
  if (matched > 0 || progress !== undefined) return null;
  return (
    <div className={styles.noRows}>
      {total === 0 ? (
        <EmptyState icon={Radio} title="Nothing on the wire yet">
          Connect to a server, and every message shows here.
        </EmptyState>
      ) : (
        <EmptyState
          icon={ListX}
          title="No row matches the filter"
          action={<Button onClick={() => setQuery('')}>Show all {plural(total, 'row')}</Button>}
        />
      )}
    </div>
  );
}

function BackToTail({ onDone }: { onDone: () => void }) {
  const seen = useLog((view) => view.seen);
  const arrived = useLogState((log) => log.matched - seen);
  return (
    <Button
      size="small"
      variant={arrived > 0 ? 'primary' : 'default'}
      icon={ArrowDownToLine}
      className={styles.backToTail}
      onClick={() => {
        followTail();
        onDone();
      }}
    >
      {arrived > 0 ? plural(arrived, 'new row') : 'Latest'}
    </Button>
  );
}

export function LogList() {
  const { scroller, heading, adoptScrollBar } = useScroller();
  const { first, hiddenPart, rows } = useVisibleRows();
  const { matched, total, slowestMs } = useLogState();
  const { activeId, selection, following, height } = useLog();
  const oneServer = useWorkspace(
    ({ servers }) => servers.length === 1 && rows.every(({ server }) => server === servers[0]?.config.name),
  );
  const activeInView = activeId !== undefined && rows.some(({ id }) => id === activeId);
  const activeCall = heldRow(activeId)?.parent ?? activeId;
  return (
    <div
      className={styles.list}
      data-one-server={oneServer}
      style={{ '--digits': Math.max(String(total).length, 2) } as CSSProperties}
    >
      <ContextMenu
        ref={scroller}
        label="Row actions"
        items={menuAt}
        role="grid"
        aria-label="Wire log"
        aria-multiselectable
        aria-rowcount={matched + 1}
        aria-activedescendant={activeInView ? rowElementId(activeId) : undefined}
        tabIndex={0}
        className={styles.grid}
        onKeyDown={onListKey}
        onMouseDown={onPress}
        onScroll={(event) => adoptScrollBar(event.currentTarget)}
      >
        <div className={styles.spacer} style={{ height: `min(var(--row-height) * ${matched + 1}, var(--spacer-cap))` }}>
          <div className={styles.view} style={{ height: `calc(var(--row-height) * ${height + 1})` }}>
            <HeadingRow ref={heading} />
            <div role="rowgroup" style={{ marginTop: `round(var(--row-height) * ${-hiddenPart}, 1px)` }}>
              {rows.map((row, index) => (
                <LogRow
                  key={row.id}
                  {...row}
                  position={first + index}
                  slowestMs={slowestMs}
                  active={row.id === activeId}
                  related={(row.parent ?? row.id) === activeCall}
                  selected={includes(selection, row.id)}
                />
              ))}
            </div>
          </div>
        </div>
      </ContextMenu>
      <NoRows />
      {!following && <BackToTail onDone={() => scroller.current?.focus()} />}
    </div>
  );
}
