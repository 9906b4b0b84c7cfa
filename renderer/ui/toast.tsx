import { create } from 'zustand';
import { errorMessage } from '#shared/format';
import type { Tone } from './Badge';
import { Button, IconButton } from './Button';
import styles from './feedback.module.css';
import { X } from 'lucide-react';

const SHOWN_MS = 4000;
const UNDO_MS = 15_000;
export const UNDO_SHORTCUT = 'Mod+U';

const useToast = create<{ message?: string; tone?: Tone; undo?: () => void }>(() => ({}));
const dismiss = () => useToast.setState({}, true);
let timer: number | undefined;

/** A passing message. An error stays until it is dismissed or replaced. */
export function toast(message: string, tone: Tone = 'neutral'): void {
  useToast.setState({ message, tone }, true);
  clearTimeout(timer);
  if (tone !== 'danger') timer = window.setTimeout(dismiss, SHOWN_MS);
}

/** Says what was just replaced or removed, and offers to bring it back while the message shows. */
export function offerUndo(message: string, undo: () => void): void {
  useToast.setState({ message, undo }, true);
  clearTimeout(timer);
  timer = window.setTimeout(dismiss, UNDO_MS);
}

export const canUndo = (): boolean => useToast.getState().undo !== undefined;

export function undoReplacement(): void {
  useToast.getState().undo?.();
  dismiss();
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
          {canUndo() && (
            <Button size="small" shortcut={UNDO_SHORTCUT} onClick={undoReplacement}>
              Undo
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
