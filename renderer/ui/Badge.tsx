import type { ComponentProps } from 'react';
import { cx } from './cx';
import styles from './feedback.module.css';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

export function Badge({ tone = 'neutral', className, ...rest }: ComponentProps<'span'> & { tone?: Tone }) {
  return <span className={cx(styles.badge, className)} data-tone={tone} {...rest} />;
}
