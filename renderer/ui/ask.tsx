import { useState, type KeyboardEvent } from 'react';
import { Button, SubmitButton } from './Button';
import { Dialog } from './Dialog';
import { showDialog, type DialogProps } from './dialogs';
import { TextArea, TextInput } from './inputs';

interface Confirmation {
  title: string;
  message?: string;
  /** The verb on the button that goes ahead. */
  action: string;
}

interface Prompt extends Confirmation {
  /** Of the text field. Without it there is none. */
  label?: string;
  initial?: string;
  /** Shift+Enter then starts a new line. */
  multiline?: boolean;
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

function PromptDialog({
  prompt,
  resolve,
  onClose,
}: DialogProps & { prompt: Prompt; resolve: (text?: string) => void }) {
  const { title, label, message, initial = '', multiline, action } = prompt;
  const [text, setText] = useState(initial);
  function settle(answer?: string) {
    onClose();
    resolve(answer);
  }
  const field = {
    'aria-label': label,
    placeholder: label,
    value: text,
    onText: setText,
    onFocus: ({ target }: { target: HTMLInputElement | HTMLTextAreaElement }) =>
      target.setSelectionRange(multiline ? text.length : 0, text.length),
  };
  return (
    <Dialog
      title={title}
      size="small"
      onClose={() => settle()}
      onSubmit={() => settle(text.trim())}
      actions={
        <>
          <Button data-start onClick={() => settle()}>
            Cancel
          </Button>
          <SubmitButton>{action}</SubmitButton>
        </>
      }
    >
      {message && <p>{message}</p>}
      {label && (multiline ? <TextArea {...field} onKeyDown={submitOnEnter} /> : <TextInput {...field} />)}
    </Dialog>
  );
}

/** Resolves to the trimmed text, or to `undefined` if the person cancels. */
export const askForText = (prompt: Prompt): Promise<string | undefined> =>
  new Promise((resolve) => showDialog(PromptDialog, { prompt, resolve }));

/** Resolves to whether the person goes ahead. */
export const askToConfirm = async (confirmation: Confirmation): Promise<boolean> =>
  (await askForText(confirmation)) !== undefined;
