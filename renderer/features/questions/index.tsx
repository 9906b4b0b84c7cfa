import { useEffect } from 'react';
import { buttonFor } from '../../state/command';
import { useWorkspace } from '../../state/engine';
import type { Feature } from '../../state/feature';
import { showTabArea } from '../../state/tabs';
import { Button, deferred } from '../../ui';
import { TAB_AREA, useEnlarged } from '../../ui/enlarge';
import { answerCommand, goToQuestion } from './commands';
import { SignInPrompts } from './SignInPrompts';
const QuestionDock = deferred(() => import('./QuestionDock'));

function Questions() {
  const waiting = useWorkspace((workspace) => workspace.questions);
  const firstId = waiting[0]?.id;
  useEffect(() => {
    if (firstId) showTabArea();
  }, [firstId]);
  return firstId && <QuestionDock questions={waiting} />;
}

/** An enlarged pane may cover the question. */
function Waiting() {
  const waits = useWorkspace((workspace) => workspace.questions.length > 0);
  const covered = useEnlarged((id) => id !== undefined && id !== TAB_AREA);
  if (!waits || !covered) return null;
  return (
    <Button size="small" variant="primary" {...buttonFor(goToQuestion)}>
      A server is waiting for your answer
    </Button>
  );
}

export const questions: Feature = {
  commands: [answerCommand, goToQuestion],
  status: [Waiting],
  tabNotices: [SignInPrompts],
  tabOverlays: [Questions],
};
