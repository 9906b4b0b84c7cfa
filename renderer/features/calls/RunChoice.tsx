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
      options={runs.map((run) => ({ id: run.id, label: describe(run) }))}
      onChange={onChange}
    >
      {!listed && (
        <option value="" disabled>
          Choose a run
        </option>
      )}
    </Select>
  );
}
