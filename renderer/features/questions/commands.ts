import { createRef } from 'react';
import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { viewCommand, type Command } from '../../state/command';
import { useWorkspace } from '../../state/engine';
import { showTabArea } from '../../state/tabs';
import { FIELD, focusOnceDrawn, isInView } from '../../ui/focus';

export const questionDock = createRef<HTMLElement>();
export const signInPrompts = createRef<HTMLElement>();

/** The id of the question that is folded away. */
export const useFolded = create<string | undefined>(() => undefined);

function enterQuestion(): void {
  const dock = questionDock.current;
  if (!dock || !isInView(dock)) flushSync(showTabArea);
  if (!dock) return signInPrompts.current?.focus();
  useFolded.setState(undefined, true);
  focusOnceDrawn(() => {
    const shown = dock.querySelector('[data-question]:not([hidden])');
    return shown && (shown.querySelector<HTMLElement>(FIELD) ?? dock);
  });
}

/** A question never takes the focus by itself, or a server could catch keys that were meant for something else. */
export const goToQuestion: Command = {
  id: 'question.focus',
  title: 'Go to the Server’s Question',
  menu: 'View',
  shortcut: 'Mod+J',
  enabled: () =>
    useWorkspace.getState().questions.length > 0 || useWorkspace.getState().servers.some(({ auth }) => auth?.prompt),
  run: enterQuestion,
};

export const answerCommand = viewCommand({
  id: 'question.answer',
  title: 'Answer the Server’s Question',
  menu: 'Server',
  shortcut: 'Mod+Enter',
  within: questionDock,
});
