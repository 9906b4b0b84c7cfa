import { MousePointerClick, Trash2 } from 'lucide-react';
import { useState, type ComponentType } from 'react';
import { Slot } from '../../../state/feature';
import type { RowDetail } from '#shared/log/rows';
import { useLogState } from '../../../state/engine';
import { deferred, EmptyState, IconButton, Notice, PaneBody, PaneFacts, PaneHeader, Tabs } from '../../../ui';
import { NoteButton, removeNote } from '../notes';
import { useLog } from '../../../state/log/view';
import styles from './detail.module.css';
import { EventsTab } from './EventsTab';
import { HeadersTab } from './HeadersTab';
import { MessageTab, RawTab } from './PayloadTabs';
import { useRowDetail } from './use-row-detail';

const RowFindings = deferred(() => import('../findings/RowFindings'));

interface DetailTab {
  id: string;
  View: ComponentType<{ detail: RowDetail }>;
  /** Always, if left out. */
  applies?: (detail: RowDetail) => boolean;
}

const MESSAGE_TAB: DetailTab = { id: 'Message', View: MessageTab };
const TABS: DetailTab[] = [
  MESSAGE_TAB,
  { id: 'Headers', View: HeadersTab },
  { id: 'Raw', View: RawTab },
  { id: 'Events', View: EventsTab, applies: ({ eventCount }) => eventCount > 0 },
];

/** Local time of day, to the millisecond. */
function formatTime(time: number): string {
  const date = new Date(time);
  return `${date.toTimeString().slice(0, 8)}.${String(date.getMilliseconds()).padStart(3, '0')}`;
}

function RowDetails({ rowId }: { rowId: number }) {
  const { data: detail, error } = useRowDetail(rowId);
  const [chosen, choose] = useState(MESSAGE_TAB.id);
  const anyFindings = useLogState(({ findings }) => findings !== undefined);
  if (!detail) {
    return <PaneBody>{error && <Notice title="This row could not be read" message={error} />}</PaneBody>;
  }
  const tabs = TABS.filter(({ applies }) => applies?.(detail) ?? true);
  const { id, View } = tabs.find((tab) => tab.id === chosen) ?? MESSAGE_TAB;
  return (
    <>
      <PaneHeader>
        <Tabs
          label="Row details"
          tabs={tabs.map((tab) => ({ id: tab.id, label: tab.id }))}
          value={id}
          onChange={choose}
        />
        <span className={styles.spacer} />
        <PaneFacts>
          #{detail.row.id} · {formatTime(detail.row.time)}
          {detail.row.origin && ` · ${detail.row.origin}`}
        </PaneFacts>
        <NoteButton row={detail.row} />
        <Slot name="rowButtons" row={detail.row} />
      </PaneHeader>
      {detail.row.note && (
        <div role="note" className={styles.rowNote}>
          <p tabIndex={0}>{detail.row.note}</p>
          <IconButton icon={Trash2} label="Remove the note" onClick={() => removeNote(detail.row)} />
        </div>
      )}
      {anyFindings && <RowFindings row={detail.row} />}
      <div role="tabpanel" aria-label={id} className={styles.column}>
        <View detail={detail} />
      </div>
    </>
  );
}

export function DetailPane() {
  const rowId = useLog((log) => log.activeId);
  return rowId === undefined ? (
    <>
      <PaneHeader title="Details" />
      <EmptyState icon={MousePointerClick} title="No row selected">
        Select a row to see its message, headers and raw text.
      </EmptyState>
    </>
  ) : (
    <RowDetails rowId={rowId} />
  );
}
