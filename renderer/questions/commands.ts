import { buttonCommand, type Command } from '../commands/command';
import { useWorkspace } from '../engine';

export const QUESTION_DOCK_ID = 'question-dock';
export const SIGN_IN_PROMPTS_ID = 'sign-in-prompts';

/** A question never takes the focus by itself, or a server could catch keys that were meant for something else. */
export const goToQuestion: Command = {
  id: 'question.focus',
  title: 'Go to the Server’s Question',
  menu: 'View',
  shortcut: 'Mod+J',
  enabled: () =>
    useWorkspace.getState().questions.length > 0 || useWorkspace.getState().servers.some(({ auth }) => auth?.prompt),
  run: () => (document.getElementById(QUESTION_DOCK_ID) ?? document.getElementById(SIGN_IN_PROMPTS_ID))?.focus(),
};

export const answerCommand = buttonCommand({
  id: 'question.answer',
  title: 'Answer the Server’s Question',
  menu: 'Server',
  shortcut: 'Mod+Enter',
  within: `#${QUESTION_DOCK_ID}`,
});
