import { Check, Copy, Download } from 'lucide-react';
import { useState } from 'react';
import { EXPORT_FORMATS, type ExportFormat } from '#shared/api/exports';
import { errorMessage, plural } from '#shared/format';
import { engine, useEngineQuery, useLogState } from '../../state/engine';
import { JobBar } from '../../state/jobs/JobBar';
import { cancelJob, saveAsJob, useJobs } from '../../state/jobs/store';
import { useLog } from '../log/store';
import { SecretList } from '../secrets/SecretList';
import { useReview } from '../secrets/use-review';
import { Badge, Button, CodeEditor, copyMasked, Dialog, EmptyState, Notice, Select, Tabs, toast } from '../../ui';
import styles from './exports.module.css';
import { closeExport, openExport, scopeOf, useExport, type Extent } from './store';

const TABS = Object.entries(EXPORT_FORMATS).map(([id, { title }]) => ({ id: id as ExportFormat, label: title }));

function ExtentChoice({ extent }: { extent: Extent }) {
  const { query, matched, total } = useLogState();
  const hasSelection = useLog(({ selection }) => selection.length > 0);
  return (
    <Select aria-label="Rows to export" value={extent} onChange={({ target }) => openExport(target.value as Extent)}>
      <option value="selection" disabled={!hasSelection}>
        The selected rows
      </option>
      <option value="filter" disabled={!query.trim()}>
        The filter’s {query.trim() ? plural(matched, 'row') : 'rows'}
      </option>
      <option value="log">The whole log, {plural(total, 'row')}</option>
    </Select>
  );
}

export default function ExportDialog({ extent }: { extent: Extent }) {
  const format = useExport((state) => state.format);
  const { fileName, purpose } = EXPORT_FORMATS[format];
  const scope = scopeOf(extent);
  const review = useReview({ format, scope });
  const { data, error, loading } = useEngineQuery(
    () => engine.previewExport(format, scope),
    [format, scope, review.choices],
  );
  const [busy, setBusy] = useState(false);
  const [last, setLast] = useState<{ of: string; problem?: string }>();
  const job = useJobs((jobs) => jobs.export);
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
    if (!(await saveAsJob('export', 'Exporting', fileName, (path) => engine.exportToFile(format, scope, path)))) return;
    closeExport();
    toast(`Exported ${plural(data?.count ?? 0, unit)}`);
  }

  return (
    <Dialog
      size="wide"
      title="Export"
      onClose={() => {
        cancelJob('export');
        closeExport();
      }}
      onSubmit={() => ready && attempt(save)}
      footer={
        <>
          <div className={styles.summary}>
            {job ? (
              <JobBar kind="export" />
            ) : (
              <p role="status">
                {data && !loading && `${plural(data.count, unit)}.`}
                {data?.truncated && <Badge>The preview shows only the start</Badge>}
              </p>
            )}
          </div>
          <Button icon={copied ? Check : Copy} disabled={!ready} onClick={() => attempt(copy)}>
            {copied ? 'Copied' : 'Copy'}
          </Button>
          <Button type="submit" variant="primary" icon={Download} disabled={!ready}>
            Save…
          </Button>
        </>
      }
    >
      <div className={styles.choices}>
        <Tabs label="Format" tabs={TABS} value={format} onChange={(id) => useExport.setState({ format: id })} />
        <ExtentChoice extent={extent} />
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
      {outcome?.problem && <Notice failure={{ message: outcome.problem }} />}
    </Dialog>
  );
}
