import { useMemo, useState } from 'react';
import { createStore } from 'zustand';
import { completionSchema } from '#shared/forms/completion-schema';
import { readDraft, type Draft } from '#shared/forms/draft';
import { rootField } from '#shared/forms/fields';
import type { RowEdit } from '#shared/forms/rows';
import { prettyJson } from '#shared/json/layout';
import { syntaxProblem } from '#shared/json/syntax';
import { printTree } from '#shared/json/tree';
import { CodeEditor } from '..';
import type { Complete } from './control';
import { FieldRow } from './FieldRow';
import styles from './forms.module.css';
import { Fault, Problems } from './Notes';
import { useValidation, type Validate } from './use-validation';

/** About as many as a tall window shows. */
const FIRST_ROWS = 24;

/** Outlives the editor, which its pane may mount afresh for each view. */
const lastEdit = createStore<{ made?: { text: string; draft: Draft | undefined } }>(() => ({}));

interface ValueEditorProps {
  schema: string;
  /** JSON text, which may be unfinished. */
  value: string;
  onChange: (value: string) => void;
  view: 'form' | 'json';
  label: string;
  /** Suggests values for a string field at the top level. */
  complete?: Complete;
  validate: Validate;
}

/** Edits JSON text through a form made from `schema`, or directly. */
export function ValueEditor({ schema, value: text, onChange, view, label, complete, validate }: ValueEditorProps) {
  const field = useMemo(() => rootField(schema), [schema]);
  const forCompletion = useMemo(() => (view === 'json' ? completionSchema(field) : undefined), [field, view]);
  const fault = useMemo(() => syntaxProblem(text), [text]);
  const { validation, checking } = useValidation(schema, fault ? undefined : text, validate);
  const problems = validation?.state === 'invalid' ? validation.problems : [];

  // The text alone cannot say which field holds half-typed JSON, so the form keeps the draft that it made it from.
  const [made, setMade] = useState(() => lastEdit.getState().made);
  const draft = useMemo(() => {
    if (view === 'json') return undefined;
    return made?.text === text ? made.draft : text.trim() ? readDraft(text) : undefined;
  }, [made, text, view]);
  function onEdit(_key: string, edit: RowEdit) {
    if (edit === 'remove' || !('set' in edit)) return;
    const next = edit.set ? printTree(edit.set) : '';
    const edited = { text: next, draft: edit.set };
    setMade(edited);
    lastEdit.setState({ made: edited });
    onChange(next);
  }

  const [typed, setTyped] = useState<string>();
  function onType(next: string) {
    setTyped(next);
    onChange(next);
  }

  const unchecked = validation?.state === 'unchecked' && (
    <p className={styles.unchecked}>Not checked. {validation.reason}</p>
  );
  if (view === 'json')
    return (
      <div className={styles.json} aria-busy={checking}>
        <CodeEditor
          language="json"
          label={label}
          schema={forCompletion}
          value={fault || text === typed ? text : prettyJson(text)}
          onChange={onType}
        />
        <div role="status" className={styles.findings}>
          <Fault fault={fault} />
          <Problems problems={problems} pointer="" />
          {unchecked}
        </div>
      </div>
    );
  return (
    <div role="group" aria-label={label} aria-busy={checking} className={styles.form}>
      <FieldRow
        key={schema}
        kind="root"
        rowKey=""
        name={label}
        label={label}
        pointer=""
        depth={0}
        room={FIRST_ROWS}
        field={() => field}
        required={false}
        value={draft}
        problems={problems}
        onEdit={onEdit}
        complete={complete}
      />
      {unchecked}
    </div>
  );
}
