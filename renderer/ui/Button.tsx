import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, MouseEvent } from 'react';
import { shortcutLabel } from './shortcuts';
import styles from './Button.module.css';
import { cx } from './cx';
import { useHandler } from './handlers';
import { toastError } from './toast';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'ghost';
  size?: 'small' | 'medium';
  icon?: LucideIcon;
  /** Shown beside the text. The command table is what makes it work. */
  shortcut?: string;
  /** The id of a command that presses this button. */
  command?: string;
  /** If it throws or rejects, the error is shown as a toast. */
  onClick?: (event: MouseEvent<HTMLButtonElement>) => unknown;
}

export function Button({
  variant = 'default',
  size = 'medium',
  icon: Icon,
  shortcut,
  command,
  className,
  children,
  onClick,
  ...rest
}: ButtonProps) {
  const ref = useHandler<HTMLButtonElement>(rest.disabled ? undefined : command, (button) => button.click());
  const press = async (event: MouseEvent<HTMLButtonElement>) => onClick?.(event);
  return (
    <button
      ref={ref}
      type="button"
      className={cx(styles.button, className)}
      data-variant={variant}
      data-size={size}
      onClick={(event) => void press(event).catch(toastError)}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
      {shortcut && <kbd aria-hidden>{shortcutLabel(shortcut)}</kbd>}
    </button>
  );
}

export const SubmitButton = (props: ButtonProps) => <Button type="submit" variant="primary" {...props} />;

/** For a header or a caption, where it must not draw the eye. */
export const QuietButton = (props: ButtonProps) => <Button variant="ghost" size="small" {...props} />;

export interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ label, shortcut, className, ...rest }: IconButtonProps) {
  const title = shortcut ? `${label} (${shortcutLabel(shortcut)})` : label;
  return <QuietButton aria-label={label} title={title} className={cx(styles.square, className)} {...rest} />;
}
