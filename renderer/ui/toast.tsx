import { create } from 'zustand';
import { errorMessage } from '#shared/format';
import type { Tone } from './Badge';
import { IconButton } from './Button';
import styles from './feedback.module.css';
import { X } from 'lucide-react';

const SHOWN_MS = 4000;

const useToast = create<{ message?: string; tone?: Tone }>(() => ({}));
const dismiss = () => useToast.setState({}, true);
let timer: number | undefined;

/** A passing message. An error stays until it is dismissed or replaced. */
export function toast(message: string, tone: Tone = 'neutral'): void {
  useToast.setState({ message, tone });
  clearTimeout(timer);
  if (tone !== 'danger') timer = window.setTimeout(dismiss, SHOWN_MS);
}

/** For `.catch`, where an action has no better place to show its failure. */
export const toastError = (error: unknown): void => toast(errorMessage(error), 'danger');

export function Toaster() {
  const { message, tone } = useToast();
  return (
    <div aria-live="polite">
      {message && (
        <div className={styles.toast} data-tone={tone}>
          {message}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
