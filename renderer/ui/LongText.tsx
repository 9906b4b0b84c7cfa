import { useState } from 'react';
import { clip } from '#shared/format';
import { cx } from './cx';
import styles from './feedback.module.css';

const MAX_CHARS = 100_000;

/** Prose of any length. It begins folded to about `lines` lines, and the person can read on. */
export function LongText({ text, lines, className }: { text: string; lines: number; className?: string }) {
  const [open, setOpen] = useState(false);
  const start = clip(text.split('\n', lines).join('\n'), lines * 80);
  return (
    <p className={cx(styles.longText, className)}>
      {open ? clip(text, MAX_CHARS) : start}
      {start !== text && (
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? 'Show less' : 'Read on'}
        </button>
      )}
    </p>
  );
}
