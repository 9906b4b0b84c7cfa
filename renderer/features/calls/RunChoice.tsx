import { clip } from '#shared/format';
import { statusLabel, type Row } from '#shared/log/rows';
import { Select } from '../../ui';
import styles from './entry.module.css';

interface RunChoiceProps {
  label: string;
  runs: Row[];
  rowId: number | undefined;
  disabled?: boolean;
  onChange: (rowId: number) => void;
}

function describe({ id, time, state, method, name, preview }: Row): string {
  const clock = new Date(time).toTimeString().slice(0, 8);
  const subject = method === 'resources/read' ? name : preview;
  return [`#${id}`, clock, statusLabel({ state }), clip(subject, 80)].filter(Boolean).join(' · ');
}

export function RunChoice({ label, runs, rowId, disabled, onChange }: RunChoiceProps) {
  const listed = runs.some(({ id }) => id === rowId);
  return (
    <Select
      aria-label={label}
      className={styles.runChoice}
      value={listed ? rowId : ''}
      disabled={disabled}
      onChange={({ target }) => onChange(Number(target.value))}
    >
      {!listed && (
        <option value="" disabled>
          Choose a run
        </option>
      )}
      {runs.map((run) => (
        <option key={run.id} value={run.id}>
          {describe(run)}
        </option>
      ))}
    </Select>
  );
}
