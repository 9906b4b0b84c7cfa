import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatBytes } from '#shared/format';
import type { RowDetail, RowKind, ShownPayload, ShownText } from '#shared/log/rows';
import { engine } from '../../../state/engine';
import { host } from '../../../state/host';
import { useEngineQuery } from '../../../state/queries';
import { CopyButton } from '../../../state/views/CopyButton';
import { Badge, CodeEditor, EmptyState, Notice, PaneBody, QuietButton } from '../../../ui';
import { Split } from '../../../ui/Split';
import type { PayloadPart } from '../copy';
import styles from './detail.module.css';

const MESSAGE_TITLES: Record<RowKind, string> = {
  request: 'Request',
  notification: 'Notification',
  response: 'Response to no known request',
  http: 'Request body',
  sse: 'Stream event',
  stderr: 'Standard error',
  stray: 'Not JSON-RPC',
  event: 'Event',
};

interface TextSectionProps {
  title: string;
  shown: ShownText & Partial<ShownPayload>;
  /** Offered in place of copying when the text is cut short. */
  save?: () => Promise<unknown>;
}

function TextSection({ title, shown: { text, truncated, format, bytes }, save }: TextSectionProps) {
  return (
    <section aria-label={title} className={styles.column}>
      <header className={styles.sectionHeader}>
        <h3>{title}</h3>
        {bytes !== undefined && <span>{formatBytes(bytes)}</span>}
        {format === 'binary' && <Badge tone="warning">Not UTF-8: bad bytes read \xNN</Badge>}
        {truncated && <Badge tone="warning">Only the start is shown</Badge>}
        {!truncated && <CopyButton label={`Copy: ${title}`} text={text} />}
        {truncated && save && (
          <QuietButton icon={Download} onClick={save}>
            Save all
          </QuietButton>
        )}
      </header>
      <CodeEditor label={title} language={format === 'json' ? 'json' : 'text'} value={text} />
    </section>
  );
}

function Pair({ first, second, otherwise }: { first: ReactNode; second: ReactNode; otherwise: ReactNode }) {
  if (!first || !second) return first || second || otherwise;
  return (
    <Split id="log-payloads" label="Resize the two texts" direction="vertical" defaultSize="40%" minSize="1.75rem">
      {first}
      {second}
    </Split>
  );
}

export function MessageTab({ detail }: { detail: RowDetail }) {
  const { row, failure } = detail;
  function section(part: PayloadPart, title: string) {
    const payload = detail[part];
    const fileName = `row-${row.id}-${part}.${payload?.format === 'json' ? 'json' : 'txt'}`;
    const save = () => host.saveFile(fileName, (path) => engine.savePayload(row.id, part, path));
    return payload && <TextSection title={title} shown={payload} save={save} />;
  }
  return (
    <>
      <Pair
        first={section('message', MESSAGE_TITLES[row.kind])}
        second={section('response', 'Response')}
        otherwise={<EmptyState title="No body">The Headers tab has all that was exchanged.</EmptyState>}
      />
      {failure && <Notice className={styles.outcome} message={failure} />}
      {row.state === 'pending' && row.kind === 'request' && (
        <Notice className={styles.outcome} tone="neutral" message="Waiting for the response." />
      )}
    </>
  );
}

export function RawTab({ detail: { row, eventCount } }: { detail: RowDetail }) {
  // A stream that is still running can be megabytes long, so it is read again only when its length has doubled.
  const growth = row.state === 'pending' ? Math.ceil(Math.log2(eventCount + 1)) : eventCount;
  const { data, error } = useEngineQuery(['raw', row.id, row.state, row.httpStatus, growth], () => engine.raw(row.id));
  if (!data) return <PaneBody>{error && <Notice message={error} />}</PaneBody>;
  return (
    <Pair
      first={data.sent && <TextSection title="Sent" shown={data.sent} />}
      second={data.received && <TextSection title="Received" shown={data.received} />}
      otherwise={<EmptyState title="Nothing crossed the wire">The Message tab tells what happened.</EmptyState>}
    />
  );
}
