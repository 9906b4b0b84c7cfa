import type { Feature } from '../../state/feature';
import { OperationBar } from '../../state/views/OperationBar';
import { useDialogs } from '../../ui/dialogs';
import { isRecording, openRecording } from './actions';
import { sessionCommands } from './commands';
import { SessionBar } from './SessionBar';
import { RecentSessions, SessionsSection } from './SessionList';
import { TapOffers } from './TapOffers';

function Progress() {
  // A dialog shows the search for secrets itself.
  const inDialog = useDialogs((dialogs) => dialogs.length > 0);
  return (
    <>
      {!inDialog && <OperationBar kind="report" banner />}
      <OperationBar kind="session" banner />
      <OperationBar kind="upload" banner />
    </>
  );
}

export const sessions: Feature = {
  commands: sessionCommands,
  banners: [TapOffers, SessionBar, Progress],
  sidebar: [SessionsSection],
  firstScreen: [RecentSessions],
  files: [{ accepts: isRecording, open: openRecording }],
};
