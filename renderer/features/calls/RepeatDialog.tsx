import { useId, useState } from 'react';
import type { RepeatPlan } from '#shared/api/stats';
import { clip, plural } from '#shared/format';
import { planProblem } from '#shared/repeat';
import type { EntryRef } from '../../state/window-state';
import { Dialog, Notice, SubmitButton, TextInput, type DialogProps } from '../../ui';
import styles from './entry.module.css';

let lastTyped = { count: '100', concurrency: '1' };

interface RepeatDialogProps extends DialogProps {
  at: EntryRef;
  hints: string[] | undefined;
  onStart: (plan: RepeatPlan) => void;
}

export function RepeatDialog({ at, hints = [], onStart, onClose }: RepeatDialogProps) {
  const id = useId();
  const [typed, setTyped] = useState(lastTyped);
  const plan = { count: Number(typed.count), concurrency: Number(typed.concurrency) };
  const valid = !planProblem('count', plan.count) && !planProblem('concurrency', plan.concurrency);

  function start() {
    lastTyped = typed;
    onClose();
    onStart(plan);
  }

  function field(part: keyof RepeatPlan, label: string, help: string) {
    const problem = planProblem(part, plan[part]);
    return (
      <div>
        <label htmlFor={id + part}>{label}</label>
        <TextInput
          id={id + part}
          inputMode="numeric"
          value={typed[part]}
          aria-invalid={problem !== undefined}
          aria-describedby={`${id + part}-help`}
          onFocus={({ target }) => target.select()}
          onText={(text) => setTyped({ ...typed, [part]: text })}
        />
        <small id={`${id + part}-help`}>{problem ?? help}</small>
      </div>
    );
  }

  return (
    <Dialog
      title={`Repeat ${clip(at.key, 60)}`}
      onClose={onClose}
      onSubmit={start}
      closeLabel="Cancel"
      actions={<SubmitButton disabled={!valid}>Send {valid ? plural(plan.count, 'call') : 'the calls'}</SubmitButton>}
    >
      {at.kind === 'tools' && !hints.includes('read-only') && (
        <Notice
          tone="warning"
          title={`This tool is ${hints.includes('destructive') ? 'marked destructive' : 'not marked read-only'}`}
          message="Every call is real. Whatever the tool creates, changes or spends, it may do each time."
        />
      )}
      <div className={styles.plan}>
        {field('count', 'Count', 'Each has the form’s arguments, and is recorded.')}
        {field('concurrency', 'Concurrency', 'How many calls are in flight at once.')}
      </div>
    </Dialog>
  );
}
