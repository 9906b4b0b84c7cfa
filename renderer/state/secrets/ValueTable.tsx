import { Eye, Lock, TriangleAlert } from 'lucide-react';
import { useState, type KeyboardEvent, type MouseEvent } from 'react';
import type { ReportedValue } from '#shared/api/secrets';
import { formatCount } from '#shared/format';
import { Badge, Button, visibleText } from '../../ui';
import { usePresenting } from '../presenting';
import styles from './secrets.module.css';
import type { Review } from './use-review';

const STATES = {
  masked: { word: 'Masked', Icon: Lock, tone: 'success' },
  doubtful: { word: 'Doubtful', Icon: TriangleAlert, tone: 'warning' },
  plain: { word: 'Plain', Icon: Eye, tone: 'neutral' },
} as const;

function whyNotUnmask({ state, excerpt }: ReportedValue, presenting: boolean): string | undefined {
  if (presenting) return 'Secrets stay hidden in presentation mode.';
  if (state === 'masked' && excerpt === undefined) return 'The value is no longer known, so it cannot be brought back.';
  return undefined;
}

function onRowKey(event: KeyboardEvent<HTMLTableRowElement>) {
  const { key, currentTarget: row } = event;
  const { previousElementSibling: ArrowUp, nextElementSibling: ArrowDown, parentElement: rows } = row;
  const next = { ArrowUp, ArrowDown, Home: rows?.firstElementChild, End: rows?.lastElementChild }[key];
  if (next instanceof HTMLElement) next.focus();
  // As in a field. A key that is still held from a choice must not go on to save.
  else if (key === 'Enter' && event.target === row && !event.repeat) row.closest('form')?.requestSubmit();
  else return;
  event.preventDefault();
}

interface RowProps {
  value: ReportedValue;
  /** Only one row is in the tab order, so that Tab gets past a long list. */
  current: boolean;
  onFocus: () => void;
  onChoose: Review['choose'];
}

function ValueRow({ value, current, onFocus, onChoose }: RowProps) {
  const { id, state, name, excerpt, row, place, count } = value;
  const { word, Icon, tone } = STATES[state];
  const presenting = usePresenting();
  const obstacle = whyNotUnmask(value, presenting);
  const tabIndex = current ? 0 : -1;
  const choose = (secret: boolean) => (event: MouseEvent<HTMLElement>) => {
    // The button is about to go.
    event.currentTarget.closest('tr')?.focus({ preventScroll: true });
    onChoose(id, secret);
  };
  return (
    <tr tabIndex={tabIndex} onFocus={onFocus} onKeyDown={onRowKey}>
      <td>
        <Badge tone={tone}>
          <Icon />
          {word}
        </Badge>
      </td>
      <td title={name}>
        <code>{visibleText(name)}</code>
      </td>
      <td className={styles.muted}>
        {presenting ? 'hidden' : excerpt === undefined ? 'no longer known' : <code>{visibleText(excerpt)}</code>}
      </td>
      <td className={styles.number}>{row}</td>
      <td className={styles.muted} title={place}>
        <code>{visibleText(place)}</code>
      </td>
      <td className={styles.number}>{formatCount(count)}</td>
      <td>
        {/* Each button has a place of its own, so the second click of a double click finds nothing to undo. */}
        <div className={styles.buttons}>
          {state !== 'masked' && (
            <Button size="small" className={styles.mask} tabIndex={tabIndex} onClick={choose(true)}>
              Mask everywhere
            </Button>
          )}
          {state !== 'plain' && (
            <Button
              size="small"
              className={styles.unmask}
              tabIndex={tabIndex}
              disabled={obstacle !== undefined}
              title={obstacle}
              onClick={choose(false)}
            >
              Not a secret
            </Button>
          )}
        </div>
      </td>
    </tr>
  );
}

export function ValueTable({ values, onChoose }: { values: ReportedValue[]; onChoose: Review['choose'] }) {
  const [current, setCurrent] = useState(0);
  return (
    <div className={styles.values}>
      <table aria-label="Masked and doubtful values">
        <thead>
          <tr>
            <th className={styles.state}>State</th>
            <th className={styles.name}>Name</th>
            <th className={styles.excerpt}>Excerpt</th>
            <th className={styles.number}>Row</th>
            <th>Place</th>
            <th className={styles.number}>Count</th>
            <th className={styles.choice}>
              <span className="visually-hidden">Choice</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {values.map((value, index) => (
            <ValueRow
              key={value.id}
              value={value}
              current={index === Math.min(current, values.length - 1)}
              onFocus={() => setCurrent(index)}
              onChoose={onChoose}
            />
          ))}
        </tbody>
      </table>
    </div>
  );
}
