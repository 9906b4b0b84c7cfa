import { Play } from 'lucide-react';
import { useWorkspace } from '../../state/engine';
import type { Feature } from '../../state/feature';
import { useWindowState } from '../../state/window-state';
import { deferred, QuietButton } from '../../ui';
import { isFixture, isReplayShown, openFixture, showReplay } from './store';

const ReplayPane = deferred(() => import('./ReplayPane'));

/** A replay makes real calls, so it never runs unseen. */
function RunningNotice() {
  const running = useWorkspace(({ operations }) => operations.some(({ kind }) => kind === 'replay'));
  const shown = useWindowState(isReplayShown);
  if (!running || shown) return null;
  return (
    <QuietButton icon={Play} onClick={showReplay}>
      A replay is running
    </QuietButton>
  );
}

export const replay: Feature = {
  commands: [{ id: 'replay.open', title: 'Replay a Fixture', menu: 'File', shortcut: 'Mod+Shift+H', run: showReplay }],
  tabs: [{ id: 'replay', title: 'Replay', icon: Play, View: ReplayPane }],
  status: [RunningNotice],
  files: [{ accepts: isFixture, open: openFixture }],
};
