import { CircleCheck, CircleX, Info, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Failure } from '#shared/api/servers';
import type { Tone } from './Badge';
import { cx } from './cx';
import styles from './feedback.module.css';

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleX,
};

interface NoticeProps {
  failure?: Failure;
  /** In place of a `failure` that has nothing else to say. */
  message?: string;
  title?: string;
  tone?: Tone;
  icon?: LucideIcon;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}

/** The last lines of a server's output are those that explain. */
const scrollToEnd = (box: HTMLElement | null) => box?.scrollTo(0, box.scrollHeight);

export function Notice({
  failure,
  message = failure?.message,
  title,
  tone = 'danger',
  icon: Icon = ICONS[tone],
  action,
  className,
  children,
}: NoticeProps) {
  const output = failure?.output && (
    <pre key={failure.output} ref={scrollToEnd} tabIndex={0}>
      {failure.output}
    </pre>
  );
  return (
    <div role={tone === 'danger' ? 'alert' : 'status'} className={cx(styles.notice, className)} data-tone={tone}>
      <Icon />
      <div className={styles.noticeBody}>
        {title && <strong>{title}</strong>}
        {message !== undefined && <p>{message}</p>}
        {!action && output}
        {children}
        {failure?.hint && <p className={styles.hint}>{failure.hint}</p>}
        {action && <div className={styles.actions}>{action}</div>}
        {/* A long trace must not push the way out of sight. */}
        {action && output}
      </div>
    </div>
  );
}
