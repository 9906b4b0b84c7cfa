import { Toast } from '@base-ui/react/toast';
import { errorMessage } from '#shared/format';
import type { Tone } from './Badge';
import { deferred } from './deferred';

const SHOWN_MS = 4000;
const UNDO_MS = 15_000;
export const UNDO = { id: 'undo', shortcut: 'Mod+U' };

const toasts = Toast.createToastManager();

/** Under one id, each message takes the place of the last. */
const show = (title: string, type: Tone, timeout: number, undo?: () => void) =>
  void toasts.add({ id: 'latest', title, type, timeout, actionProps: undo && { onClick: undo } });

/** A passing message. An error stays until it is dismissed or replaced. */
export const toast = (message: string, tone: Tone = 'neutral'): void =>
  show(message, tone, tone === 'danger' ? 0 : SHOWN_MS);

/** Says what was just replaced or removed, and offers to bring it back while the message shows. */
export const offerUndo = (message: string, undo: () => void): void =>
  show(message, 'neutral', UNDO_MS, () => {
    toasts.close();
    undo();
  });

/** For `.catch`, where an action has no better place to show its failure. */
export const toastError = (error: unknown): void => toast(errorMessage(error), 'danger');

const ToastView = deferred(() => import('./ToastView'));

export const Toaster = () => (
  <Toast.Provider toastManager={toasts}>
    <ToastView undo={UNDO} />
  </Toast.Provider>
);
