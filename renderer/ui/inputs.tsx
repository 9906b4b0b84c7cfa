import { ChevronDown } from 'lucide-react';
import type { ChangeEvent, ComponentProps, ReactNode } from 'react';
import { cx } from './cx';
import styles from './inputs.module.css';

interface TextProps {
  /** For text that goes on the wire. */
  mono?: boolean;
  onText?: (text: string) => void;
}

/** `aria-invalid` draws the field as wrong. */
export function TextInput({ mono, onText, className, ...rest }: ComponentProps<'input'> & TextProps) {
  return (
    <input
      spellCheck={false}
      autoComplete="off"
      className={cx(styles.input, mono && styles.mono, className)}
      onChange={({ target }) => onText?.(target.value)}
      {...rest}
    />
  );
}

/** Grows with its text. */
export function TextArea({ mono, onText, className, ...rest }: ComponentProps<'textarea'> & TextProps) {
  return (
    <textarea
      spellCheck={false}
      className={cx(styles.input, styles.area, mono && styles.mono, className)}
      onChange={({ target }) => onText?.(target.value)}
      {...rest}
    />
  );
}

export interface SelectProps<Id> extends Omit<ComponentProps<'select'>, 'onChange'> {
  /** A bare id is its own label. */
  options: readonly (Id | { id: Id; label: string; disabled?: boolean })[];
  onChange: (id: Id) => void;
}

/** A native select. `children` is an `<option>` that stands in while none of `options` is chosen. */
export function Select<Id extends string | number>({
  options,
  onChange,
  className,
  children,
  ...rest
}: SelectProps<Id>) {
  const choices = options.map((option) => (typeof option === 'object' ? option : { id: option, label: option }));
  function choose({ target }: ChangeEvent<HTMLSelectElement>) {
    const chosen = choices.find(({ id }) => String(id) === target.value);
    if (chosen) onChange(chosen.id);
  }
  return (
    <span className={cx(styles.select, className)}>
      <select className={styles.input} onChange={choose} {...rest}>
        {children}
        {choices.map(({ id, label, ...state }) => (
          <option key={id} value={id} {...state}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

interface CheckboxProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: ReactNode;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, onChange, className, ...rest }: CheckboxProps) {
  return (
    <label className={cx(styles.checkbox, className)}>
      <input type="checkbox" onChange={({ target }) => onChange(target.checked)} {...rest} />
      {label}
    </label>
  );
}
