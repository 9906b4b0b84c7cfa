import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { cx } from './cx';
import styles from './inputs.module.css';

/** `mono` is for text that goes on the wire. `aria-invalid` draws the field as wrong. */
export function TextInput({ mono, className, ...rest }: ComponentProps<'input'> & { mono?: boolean }) {
  return (
    <input
      spellCheck={false}
      autoComplete="off"
      className={cx(styles.input, mono && styles.mono, className)}
      {...rest}
    />
  );
}

/** Grows with its text. */
export function TextArea({ mono, className, ...rest }: ComponentProps<'textarea'> & { mono?: boolean }) {
  return (
    <textarea spellCheck={false} className={cx(styles.input, styles.area, mono && styles.mono, className)} {...rest} />
  );
}

/** A native select, with `<option>` children. */
export function Select({ className, ...rest }: ComponentProps<'select'>) {
  return (
    <span className={cx(styles.select, className)}>
      <select className={styles.input} {...rest} />
      <ChevronDown />
    </span>
  );
}

export function Checkbox({ label, className, ...rest }: ComponentProps<'input'> & { label?: ReactNode }) {
  return (
    <label className={cx(styles.checkbox, className)}>
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}
