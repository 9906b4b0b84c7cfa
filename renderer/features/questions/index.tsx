import { useEffect } from 'react';
import { useWorkspace } from '../../state/engine';
import type { Feature } from '../../state/feature';
import { showTabArea } from '../../state/tabs';
import { deferred } from '../../ui/deferred';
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

export const questions: Feature = {
  commands: [answerCommand, goToQuestion],
  tabNotices: [SignInPrompts],
  tabOverlays: [Questions],
};
