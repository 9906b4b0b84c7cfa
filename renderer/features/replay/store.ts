import { create } from 'zustand';
import { errorMessage } from '#shared/format';
import { startOf } from '#shared/text-encoding';
import { engine } from '../../state/engine';
import { host } from '../../state/host';
import { cancelJob, runJob } from '../../state/jobs/store';
import { askToConfirm } from '../../ui/confirm';

interface ReplayStore {
  open: boolean;
  serverId?: string;
  /** The exchange that the person chose. */
  index?: number;
  /** Why the last file could not be read. */
  error?: string;
  /** Changes whenever the engine's side may have. */
  version: number;
}

export const useReplay = create<ReplayStore>(() => ({ open: false, version: 0 }));

const refresh = () => useReplay.setState(({ version }) => ({ version: version + 1 }));

/** Shows the state as `work` begins and again when it ends. */
export async function track(work: Promise<unknown>): Promise<void> {
  refresh();
  await work.finally(refresh);
}

export async function openFixture(file: File): Promise<void> {
  const unsaved = (await engine.replayState())?.unsaved;
  const question = {
    title: 'Discard the changes?',
    message: 'The open fixture has changes that are not saved.',
    action: 'Discard',
  };
  if (unsaved && !(await askToConfirm(question))) return;
  cancelJob('fixture');
  useReplay.setState({ open: true, error: undefined });
  try {
    await runJob('fixture', `Reading ${file.name}`, async (signal) => {
      const path = await host.pathOf(file);
      signal.throwIfAborted();
      await engine.openFixture(path);
      useReplay.setState({ index: undefined });
    });
  } catch (error) {
    useReplay.setState({ error: errorMessage(error) });
  }
  refresh();
}

/** While the dialog is open any dropped file is meant for it, so that a broken one gets the right error. */
export const isFixture = async (file: File): Promise<boolean> =>
  useReplay.getState().open ||
  /^\s*(?:\{\s*"wirelens"\s*:\s*\d+\s*,\s*"(?:exchanges|revision|capabilities|rules)"|\[?\s*\{\s*"(?:request|exchanges)"\s*:)/.test(
    await startOf(file),
  );
