import { Check, Copy, Download } from 'lucide-react';
import { useEffect, useState } from 'react';
import { EXPORT_FORMATS, type ExportFormat } from '#shared/api/exports';
import { errorMessage, plural } from '#shared/format';
import { copyMasked } from '../../../state/clipboard';
import { engine, useLogState } from '../../../state/engine';
import { useEngineQuery } from '../../../state/queries';
import { OperationBar } from '../../../state/views/OperationBar';
import { cancelOperation, saveAsOperation, useAwaited } from '../../../state/operations';
import { useLog } from '../../../state/log/view';
import { SecretList } from '../../../state/secrets/SecretList';
import { useReview } from '../../../state/secrets/use-review';
import { Badge, Button, CodeEditor, Dialog, EmptyState, Notice, Select, SubmitButton, Tabs, toast } from '../../../ui';
import type { DialogProps } from '../../../ui/dialogs';
import styles from './exports.module.css';
import { scopeOf, type Extent } from './scope';

const TABS = Object.entries(EXPORT_FORMATS).map(([id, { title }]) => ({ id: id as ExportFormat, label: title }));

let lastFormat: ExportFormat = 'fixture';

/** An export may hold fewer rows than the log shows, since it leaves out those of checks and replays. */
function useRowCounts() {
  const { query } = useLogState();
  const counts = () => Promise.all([engine.countRows({ query }), engine.countRows({ query: '' })]);
  const [filter, log] = useEngineQuery(['countRows', query], counts).data ?? [];
  return { filter, log };
}

function ExtentChoice({ extent, onChange }: { extent: Extent; onChange: (extent: Extent) => void }) {
  const query = useLogState((log) => log.query.trim());
  const { filter, log } = useRowCounts();
  const hasSelection = useLog(({ selection }) => selection.length > 0);
  const whole = log?.leftOut ? 'All ordinary traffic' : 'The whole log';
  const options = [
    { id: 'selection', label: 'The selected rows', disabled: !hasSelection },
    { id: 'filter', label: `The filter’s ${query && filter ? plural(filter.kept, 'row') : 'rows'}`, disabled: !query },
    { id: 'log', label: log ? `${whole}, ${plural(log.kept, 'row')}` : whole },
  ] as const;
  return <Select aria-label="Rows to export" value={extent} options={options} onChange={onChange} />;
}

type Props = DialogProps & { start: { extent: Extent; format?: ExportFormat } };

export default function ExportDialog({ start, onClose }: Props) {
  const [extent, setExtent] = useState(start.extent);
  const [format, setFormat] = useState(start.format ?? lastFormat);
  useEffect(() => void (lastFormat = format), [format]);
  const counts = useRowCounts();
  const leftOut = extent === 'selection' ? 0 : (counts[extent]?.leftOut ?? 0);
  const { fileName, purpose } = EXPORT_FORMATS[format];
  const scope = scopeOf(extent);
  const review = useReview({ format, scope });
  const { data, error, loading } = useEngineQuery(['previewExport', format, scope, review.choices], () =>
    engine.previewExport(format, scope),
  );
  const [busy, setBusy] = useState(false);
  const [last, setLast] = useState<{ of: string; problem?: string }>();
  const writing = useAwaited((awaited) => awaited.export);
  const choice = `${format} ${extent} ${review.choices}`;
  const outcome = last?.of === choice ? last : undefined;
  const copied = outcome && !outcome.problem;
  const ready = data !== undefined && !loading && !busy && !review.choosing;

  function attempt(action: () => Promise<void>) {
    setBusy(true);
    setLast(undefined);
    action()
      .catch((failure: unknown) => setLast({ of: choice, problem: errorMessage(failure) }))
      .finally(() => setBusy(false));
  }
  const unit = format === 'svg' || format === 'mermaid' ? 'row' : 'request';

  async function copy() {
    await copyMasked(engine.exportText(format, scope));
    setLast({ of: choice });
  }

  async function save() {
    if (!(await saveAsOperation('export', 'Exporting', fileName, (path) => engine.exportToFile(format, scope, path))))
      return;
    onClose();
    toast(`Exported ${plural(data?.count ?? 0, unit)}`);
  }

  return (
    <Dialog
      size="wide"
      title="Export"
      onClose={() => {
        cancelOperation('export');
        onClose();
      }}
      onSubmit={() => ready && attempt(save)}
      aside={
        <div className={styles.summary}>
          {writing ? (
            <OperationBar kind="export" />
          ) : (
            <p role="status">
              {data && !loading && `${plural(data.count, unit)}.`}
              {leftOut > 0 &&
                ` Leaves out ${plural(leftOut, 'row')} of checks and replays. To export those, select them or filter by origin.`}
              {data?.truncated && <Badge>The preview shows only the start</Badge>}
            </p>
          )}
        </div>
      }
      actions={
        <>
          <Button icon={copied ? Check : Copy} disabled={!ready} onClick={() => attempt(copy)}>
            {copied ? 'Copied' : 'Copy'}
          </Button>
          <SubmitButton icon={Download} disabled={!ready}>
            Save…
          </SubmitButton>
        </>
      }
    >
      <div className={styles.choices}>
        <Tabs label="Format" tabs={TABS} value={format} onChange={setFormat} />
        <ExtentChoice extent={extent} onChange={setExtent} />
      </div>
      <p className={styles.purpose}>{purpose}</p>
      <div className={styles.result}>
        {/* The report fails where the export does, and the preview says why. */}
        {!error && <SecretList review={review} className={styles.secrets} />}
        <div className={styles.preview} aria-busy={loading}>
          {error && <EmptyState title="No preview">{error}</EmptyState>}
          {data && (
            <CodeEditor
              label="Preview"
              language={!data.truncated && data.text.startsWith('{') ? 'json' : 'text'}
              value={data.text}
            />
          )}
        </div>
      </div>
      {outcome?.problem && <Notice message={outcome.problem} />}
    </Dialog>
  );
}
