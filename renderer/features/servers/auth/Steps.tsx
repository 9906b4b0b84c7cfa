import { CircleCheck, CircleDashed, CircleX } from 'lucide-react';
import type { AuthStep } from '#shared/api/auth';
import { revealRow } from '../../../state/log/view';
import { visibleText } from '../../../ui/visible-text';
import styles from './auth.module.css';

const ICONS = { running: CircleDashed, done: CircleCheck, failed: CircleX };

export const Steps = ({ steps }: { steps: AuthStep[] }) => (
  <ol aria-label="Steps" className={styles.steps}>
    {steps.map(({ title, state, reason, hint, rows }, index) => {
      const Icon = ICONS[state];
      return (
        <li key={index} data-state={state}>
          <Icon role="img" aria-hidden={false} aria-label={state} />
          <p>
            <b>{title}</b> {reason && <span>{visibleText(reason)}</span>}
            {hint && <small>{hint}</small>}
          </p>
          <div>
            {rows.map((row) => (
              <button
                key={row}
                type="button"
                aria-label={`Show row ${row} in the log`}
                title="Show in the log"
                onClick={() => revealRow(row)}
              >
                #{row}
              </button>
            ))}
          </div>
        </li>
      );
    })}
  </ol>
);
