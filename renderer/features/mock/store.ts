import { create } from 'zustand';
import type { RowScope } from '#shared/log/selection';
import { engine } from '../../state/engine';
import { cancelJob, runJob } from '../../state/jobs/store';
import { toastError } from '../../ui/toast';

export const useMocks = create(() => ({ open: false, version: 0 }));

export const showMocks = (): void => useMocks.setState(({ version }) => ({ open: true, version: version + 1 }));

/** Starts a mock that answers as the server did in these rows, and shows it. */
export function openMock(scope: RowScope): Promise<void> {
  cancelJob('mock');
  return runJob('mock', 'Preparing the mock', () => engine.startMock(scope)).then(
    (mock) => mock && showMocks(),
    toastError,
  );
}
