import { errorMessage } from '#shared/format';
import { startOf } from '#shared/text-encoding';
import { engine, sessionStore } from '../../state/engine';
import { host } from '../../state/host';
import { cancelOperation, runOperation } from '../../state/operations';
import { openTab } from '../../state/tabs';
import { tabId, useWindowState, type WindowState } from '../../state/window-state';
import { askToConfirm } from '../../ui';

interface ReplayStore {
  serverId?: string;
  /** The exchange that the person chose. */
  index?: number;
  /** Why the last file could not be read. */
  error?: string;
}

export const useReplay = sessionStore<ReplayStore>(() => ({}));

const TAB = { kind: 'replay' };

export const showReplay = (): void => openTab(TAB);

export const isReplayShown = ({ activeTab }: WindowState): boolean => activeTab === tabId(TAB);

export async function openFixture(file: File): Promise<void> {
  const unsaved = (await engine.replayState())?.unsaved;
  const question = {
    title: 'Discard the changes?',
    message: 'The open fixture has changes that are not saved.',
    action: 'Discard',
  };
  if (unsaved && !(await askToConfirm(question))) return;
  cancelOperation('fixture');
  useReplay.setState({ error: undefined });
  showReplay();
  try {
    await runOperation('fixture', `Reading ${file.name}`, async (signal) => {
      const path = await host.pathOf(file);
      signal.throwIfAborted();
      await engine.openFixture(path);
      useReplay.setState({ index: undefined });
    });
  } catch (error) {
    useReplay.setState({ error: errorMessage(error) });
  }
}

/** While its tab is shown, a dropped file that is no recording is meant for it, so that a broken one gets the right error. */
export const isFixture = async (file: File): Promise<boolean> =>
  (isReplayShown(useWindowState.getState()) && !file.name.endsWith('.wirelens')) ||
  /^\s*(?:\{\s*"wirelens"\s*:\s*\d+\s*,\s*"(?:exchanges|revision|capabilities|rules)"|\[?\s*\{\s*"(?:request|exchanges)"\s*:)/.test(
    await startOf(file),
  );
