import type { SchemaProblem } from '#shared/schema/validation';
import { clip } from '#shared/format';
import { LongText } from '../LongText';
import styles from './forms.module.css';

const MAX_SHOWN = 5;

/** Each is named by its way down from `pointer`. */
export function Problems({ problems, pointer }: { problems: SchemaProblem[]; pointer: string }) {
  return problems.slice(0, MAX_SHOWN).map((problem) => (
    <p key={problem.pointer} className={styles.problem}>
      {problem.pointer !== pointer && <code>{clip(problem.pointer.slice(pointer.length + 1), 80)} </code>}
      {problem.message}
    </p>
  ));
}

export function Fault({ fault }: { fault: string | undefined }) {
  return fault && <p className={styles.problem}>Cannot be read as JSON: {fault}</p>;
}

export function Help({ help, hint }: { help: string; hint: string }) {
  return (
    <>
      {help && <LongText className={styles.help} text={help} lines={3} />}
      {hint && <p className={styles.hint}>{hint}</p>}
    </>
  );
}
