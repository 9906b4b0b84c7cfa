import { useState, type KeyboardEvent } from 'react';
import { create } from 'zustand';
import { Button } from './Button';
import { Dialog } from './Dialog';
import { TextArea, TextInput } from './inputs';

interface Prompt {
  title: string;
  label: string;
  message?: string;
  initial?: string;
  /** Shift+Enter then starts a new line. */
  multiline?: boolean;
  /** The verb on the button that goes ahead. */
  action: string;
}

const usePrompt = create<{ asked?: Prompt & { resolve: (text?: string) => void } }>(() => ({}));

function settle(text?: string) {
  usePrompt.getState().asked?.resolve(text);
  usePrompt.setState({ asked: undefined });
}

/** Resolves to the trimmed text, or to `undefined` if the person cancels. */
export function askForText(prompt: Prompt): Promise<string | undefined> {
  settle();
  return new Promise((resolve) => usePrompt.setState({ asked: { ...prompt, resolve } }));
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

function PromptDialog({ title, label, message, initial = '', multiline, action }: Prompt) {
  const [text, setText] = useState(initial);
  const field = {
    'aria-label': label,
    placeholder: label,
    value: text,
    onChange: ({ target }: { target: { value: string } }) => setText(target.value),
    onFocus: ({ target }: { target: HTMLInputElement | HTMLTextAreaElement }) =>
      target.setSelectionRange(multiline ? text.length : 0, text.length),
  };
  return (
    <Dialog
      title={title}
      size="small"
      onClose={() => settle()}
      onSubmit={() => settle(text.trim())}
      footer={
        <>
          <Button onClick={() => settle()}>Cancel</Button>
          <Button type="submit" variant="primary">
            {action}
          </Button>
        </>
      }
    >
      {message && <p>{message}</p>}
      {multiline ? <TextArea {...field} onKeyDown={submitOnEnter} /> : <TextInput {...field} />}
    </Dialog>
  );
}

export function Prompter() {
  const { asked } = usePrompt();
  return asked && <PromptDialog {...asked} />;
}
