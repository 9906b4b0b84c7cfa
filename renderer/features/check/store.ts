import { create } from 'zustand';
import { errorMessage } from '#shared/format';
import { stageSplit } from '../../shell/commands';
import { useDesk } from '../../state/desk/store';
import { engine } from '../../state/engine';

interface CheckState {
  /** The server whose check is shown. */
  serverId?: string;
  origin: string;
  /** Stands for the run that has not ended yet. */
  running?: symbol;
  error?: string;
}

export const useCheck = create<CheckState>(() => ({ origin: '' }));

export function closeCheck(): void {
  const { serverId, running } = useCheck.getState();
  if (serverId && running) void engine.cancel(serverId);
  useCheck.setState({ serverId: undefined, running: undefined });
}

// The check covers the place where a newly chosen entry is shown.
useDesk.subscribe(({ selection }, before) => selection !== before.selection && closeCheck());

export async function startCheck(serverId: string): Promise<void> {
  closeCheck();
  const running = Symbol();
  useCheck.setState({ serverId, running, error: undefined });
  stageSplit.current?.expand();
  const error = await engine
    .runCheck(serverId, { origin: useCheck.getState().origin.trim() })
    .then(() => undefined, errorMessage);
  if (useCheck.getState().running === running) useCheck.setState({ running: undefined, error });
}
