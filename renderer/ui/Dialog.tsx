import { X } from 'lucide-react';
import { useId, useLayoutEffect, useRef, type ComponentProps, type ReactNode } from 'react';
import { Button, IconButton } from './Button';
import { cx } from './cx';
import { useOverlay } from './overlays';
import styles from './overlays.module.css';

interface FrameProps {
  title: string;
  /** `small` is for one question, and `wide` has room for two texts side by side. */
  size?: 'small' | 'wide';
  onClose: () => void;
  /** Makes the dialog a form, which Enter and a `SubmitButton` send. */
  onSubmit?: () => void;
  /** The footer has `aside`, then a button with `closeLabel` that closes the dialog, then `actions`. */
  aside?: ReactNode;
  closeLabel?: 'Cancel' | 'Done';
  actions?: ReactNode;
  children: ReactNode;
}

/** Modal for as long as it is rendered. Focus starts at the first field, and returns to where it was. */
export function Modal({
  onClose,
  className,
  ...rest
}: Omit<ComponentProps<'dialog'>, 'onClose'> & { onClose: () => void }) {
  const ref = useRef<HTMLDialogElement>(null);
  useOverlay('dialog');
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input, textarea, select, [data-start]')?.focus();
    return () => dialog?.close();
  }, []);
  return <dialog ref={ref} className={cx(styles.dialog, className)} onCancel={onClose} {...rest} />;
}

export function Dialog({ title, size, onClose, onSubmit, aside, closeLabel, actions, children }: FrameProps) {
  const titleId = useId();
  return (
    <Modal data-size={size} aria-labelledby={titleId} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit?.();
        }}
      >
        <div className={styles.title}>
          <h2 id={titleId}>{title}</h2>
          <IconButton icon={X} label="Close" onClick={onClose} />
        </div>
        <div className={styles.content}>{children}</div>
        {(closeLabel || actions) && (
          <div className={styles.footer}>
            {aside}
            {closeLabel && <Button onClick={onClose}>{closeLabel}</Button>}
            {actions}
          </div>
        )}
      </form>
    </Modal>
  );
}
