import { FileText, FolderOpen } from 'lucide-react';
import { useState } from 'react';
import type { ImportItem, ImportPlan, ImportSource } from '#shared/api/library';
import { errorMessage, plural } from '#shared/format';
import { importWarning } from '#shared/import/warnings';
import { describeTarget } from '#shared/servers/describe';
import { engine } from '../../../state/engine';
import { useEngineQuery } from '../../../state/queries';
import { connect } from '../../../state/servers';
import { Badge, Button, Checkbox, Dialog, Notice, TextArea, toast, toastError, type DialogProps } from '../../../ui';
import { FileButton } from '../../../ui/FileButton';
import { importFile, openImport } from './dialogs';
import styles from './library.module.css';

const ACTION_WORDS: Record<ImportItem['action'], string> = { add: 'new', update: 'update', known: 'already saved' };

function Found() {
  const { data: found, error } = useEngineQuery(['findConfigs'], () => engine.findConfigs());
  if (error) return <Notice message={error} />;
  if (!found) return null;
  return (
    <section aria-label="Found on this machine" className={styles.found}>
      <h3>Found on this machine</h3>
      {found.length === 0 && (
        <p className={styles.note}>No host has servers in its usual place. Paste or choose a file.</p>
      )}
      {found.map(({ host, path, summary }) => (
        <button key={path} type="button" title={path} onClick={() => openImport({ path })}>
          <strong>{host}</strong>
          <code>{path}</code>
          <span>{summary}</span>
        </button>
      ))}
    </section>
  );
}

/** Positions in the plan. */
interface Choice {
  leftOut: number[];
  beside: number[];
}

const including = (positions: number[], position: number, included: boolean) =>
  included ? [...positions, position] : positions.filter((other) => other !== position);

function Plan({ plan, leftOut, beside, onChange }: Choice & { plan: ImportPlan; onChange: (choice: Choice) => void }) {
  return (
    <>
      <ul aria-label="Servers to import" className={styles.plan}>
        {plan.items.map(({ config, action, enabled, replaces }, position) => (
          <li key={position}>
            <Checkbox
              label={config.name}
              disabled={action === 'known'}
              checked={action !== 'known' && !leftOut.includes(position)}
              onChange={(checked) => onChange({ beside, leftOut: including(leftOut, position, !checked) })}
            />
            {!enabled && <Badge>disabled</Badge>}
            <Badge tone={action === 'known' ? 'neutral' : 'accent'}>
              {ACTION_WORDS[beside.includes(position) ? 'add' : action]}
            </Badge>
            <code>{describeTarget(config.target)}</code>
            {replaces !== undefined && !leftOut.includes(position) && (
              <div className={styles.replaces}>
                <Checkbox
                  label={`Replace the saved ${config.name}`}
                  checked={!beside.includes(position)}
                  onChange={(checked) => onChange({ leftOut, beside: including(beside, position, !checked) })}
                />
                <code>{replaces}</code>
              </div>
            )}
          </li>
        ))}
      </ul>
      {plan.items.map(({ config }, position) => {
        const message = importWarning(config);
        return message && <Notice key={position} tone="warning" title={config.name} message={message} />;
      })}
      {plan.skipped.length > 0 && (
        <Notice tone="warning" title={`${plural(plan.skipped.length, 'server')} will be skipped`}>
          {plan.skipped.map(({ name, reason }, position) => (
            <p key={position}>
              <code>{name}</code>: {reason}
            </p>
          ))}
        </Notice>
      )}
    </>
  );
}

export default function ImportDialog({ source, onClose }: DialogProps & { source: ImportSource | undefined }) {
  const { data, error, loading } = useEngineQuery(['planImport', source], () => source && engine.planImport(source));
  const [choice, setChoice] = useState<Partial<Choice> & { of?: ImportSource; problem?: string }>({});
  const { leftOut = [], beside = [], problem = source && error } = choice.of === source ? choice : {};
  const [saving, setSaving] = useState(false);
  const plan = source && data;
  const fileName = source && ('path' in source ? source.path : source.name);
  const chosen = plan?.items.filter(({ action }, position) => action !== 'known' && !leftOut.includes(position)) ?? [];
  const lone = plan?.items.length === 1 && leftOut.length === 0;
  const busy = loading || saving;

  const showProblem = (failure: unknown) => setChoice({ of: source, leftOut, beside, problem: errorMessage(failure) });

  async function save(thenConnect: boolean) {
    if (!source) return;
    setSaving(true);
    try {
      const [first] = (await engine.importServers(source, leftOut, beside)).items;
      onClose();
      if (thenConnect && first) connect(first.config).catch(toastError);
      else toast(`Imported ${plural(chosen.length, 'server')}.`, 'success');
    } catch (failure) {
      showProblem(failure);
      setSaving(false);
    }
  }

  return (
    <Dialog
      title="Import servers"
      onClose={onClose}
      aside={<small>Importing starts nothing.</small>}
      closeLabel="Cancel"
      actions={
        <>
          <Button
            variant={lone ? 'default' : 'primary'}
            disabled={busy || chosen.length === 0}
            onClick={() => save(false)}
          >
            {chosen.length > 0 ? `Import ${plural(chosen.length, 'server')}` : 'Import'}
          </Button>
          {lone && (
            <Button variant="primary" disabled={busy} onClick={() => save(true)}>
              {chosen.length > 0 ? 'Import and connect' : 'Connect'}
            </Button>
          )}
        </>
      }
    >
      {fileName ? (
        <div className={styles.line}>
          <FileText />
          <code>{fileName}</code>
          <Button size="small" onClick={() => openImport()}>
            Choose another
          </Button>
        </div>
      ) : (
        <>
          <TextArea
            mono
            className={styles.pasted}
            aria-label="Configuration to import"
            placeholder="Paste a configuration, or a part of one, as JSON or TOML"
            value={source && 'text' in source ? source.text : ''}
            onText={(text) => openImport(text ? { text: text } : undefined)}
          />
          <div className={styles.line}>
            <FileButton
              size="small"
              icon={FolderOpen}
              inputLabel="Configuration file"
              onFile={(file) => importFile(file).catch(showProblem)}
            >
              Choose a file…
            </FileButton>
            <span className={styles.note}>or drop one on the window</span>
          </div>
        </>
      )}
      {problem && <Notice message={problem} />}
      {plan && (
        <Plan plan={plan} leftOut={leftOut} beside={beside} onChange={(next) => setChoice({ of: source, ...next })} />
      )}
      {!source && <Found />}
    </Dialog>
  );
}
