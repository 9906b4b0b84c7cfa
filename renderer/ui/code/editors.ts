import { flushSync } from 'react-dom';
import { tryParse } from '#shared/json/value';
import { editor, Range, setSchema } from './monaco';

export { startMonaco } from './monaco';

interface Content {
  language: 'json' | 'text';
  /** The accessible name. */
  label: string;
}

export interface EditorContent extends Content {
  value: string;
  onChange?: (value: string) => void;
  /** A JSON Schema as text, for completion. */
  schema?: string;
}

export interface DiffContent extends Content {
  original: string;
  modified: string;
}

export interface MountedEditor<Shown> {
  show(content: Shown): void;
  dispose(): void;
}

const LANGUAGE_IDS = { json: 'json', text: 'plaintext' };

function commonOptions(): editor.IEditorOptions {
  const root = getComputedStyle(document.documentElement);
  const rem = parseFloat(root.fontSize);
  return {
    automaticLayout: true,
    fontFamily: root.getPropertyValue('--font-mono'),
    fontSize: 0.75 * rem,
    lineHeight: 1.125 * rem,
    padding: { top: rem / 2, bottom: rem / 2 },
    lineNumbersMinChars: 4,
    lineDecorationsWidth: 0,
    minimap: { enabled: false },
    overviewRulerLanes: 0,
    overviewRulerBorder: false,
    renderLineHighlight: 'none',
    scrollBeyondLastLine: false,
    scrollbar: {
      verticalScrollbarSize: 8,
      horizontalScrollbarSize: 8,
      useShadows: false,
      alwaysConsumeMouseWheel: false,
    },
    fixedOverflowWidgets: true,
    contextmenu: false,
    links: false,
    matchBrackets: 'near',
    stickyScroll: { enabled: false },
    // Tab leaves the editor, as it leaves any other field.
    tabFocusMode: true,
  };
}

/** A key puts in its own character and nothing else, since broken JSON may be just what the person means to send. */
const AS_TYPED: editor.IEditorOptions = {
  autoClosingBrackets: 'never',
  autoClosingQuotes: 'never',
  autoClosingComments: 'never',
  autoSurround: 'never',
  autoIndent: 'none',
  unusualLineTerminators: 'off',
  acceptSuggestionOnCommitCharacter: false,
  // Enter and Tab take a suggestion only once the person has moved to it, or asked for the list.
  suggest: { selectionMode: 'never' },
};

/** Wrapping is laid out for the whole text at once, which would stall the page past this length. */
const MAX_WRAPPED_CHARS = 200_000;

function showIn(model: editor.ITextModel, text: string, language: Content['language']) {
  if (model.getValue() !== text) model.setValue(text);
  editor.setModelLanguage(model, LANGUAGE_IDS[language]);
}

/** `selected` is the selection of the stand-in, if it had the focus. */
export function mountEditor(
  element: HTMLElement,
  first: EditorContent,
  selected?: [start: number, end: number],
): MountedEditor<EditorContent> {
  const model = editor.createModel('');
  model.updateOptions({ tabSize: 2 });
  const view = editor.create(element, {
    ...commonOptions(),
    ...AS_TYPED,
    model,
    wordBasedSuggestions: 'off',
    quickSuggestions: { strings: 'on', other: 'on' },
  });
  let shown: EditorContent | undefined;
  let held = '';
  let showing = false;

  model.onDidChangeContent(() => {
    // Drawn at once, so that the owner's copy is never more than this key behind.
    if (!showing) flushSync(() => shown?.onChange?.((held = model.getValue())));
  });

  function show(content: EditorContent) {
    const { value, language, label, onChange, schema } = content;
    if (schema !== shown?.schema) setSchema(model, schema && tryParse(schema));
    // A render from before the last key still has the text from before it, which must not be put back.
    const replaced = value !== shown?.value && value !== held;
    if (replaced || language !== shown?.language || label !== shown.label || !onChange !== !shown.onChange) {
      view.updateOptions({
        ariaLabel: label,
        readOnly: !onChange,
        renderValidationDecorations: 'editable',
        wordWrap: value.length > MAX_WRAPPED_CHARS ? 'off' : 'on',
      });
      showing = true;
      showIn(model, (held = value), language);
      // On Windows, Monaco would end a new line with CR LF.
      if (!value.includes('\r')) model.setEOL(editor.EndOfLineSequence.LF);
      showing = false;
    }
    shown = content;
  }

  show(first);
  if (selected) {
    view.setSelection(Range.fromPositions(model.getPositionAt(selected[0]), model.getPositionAt(selected[1])));
    view.focus();
  }
  return {
    show,
    dispose() {
      setSchema(model, undefined);
      view.dispose();
      model.dispose();
    },
  };
}

export function mountDiff(element: HTMLElement, { label }: DiffContent): MountedEditor<DiffContent> {
  const models = { original: editor.createModel(''), modified: editor.createModel('') };
  const view = editor.createDiffEditor(element, {
    ...commonOptions(),
    readOnly: true,
    renderOverviewRuler: false,
    renderSideBySideInlineBreakpoint: 640,
    // Inline, the numbers of both sides would run into each other.
    lineNumbers: 'off',
    renderGutterMenu: false,
    lineDecorationsWidth: 14,
  });
  view.setModel(models);
  // Monaco drops labels that are given at creation.
  const labels: editor.IDiffEditorConstructionOptions = {
    originalAriaLabel: `${label}, before`,
    modifiedAriaLabel: `${label}, after`,
  };
  view.updateOptions(labels);
  return {
    show({ original, modified, language }) {
      showIn(models.original, original, language);
      showIn(models.modified, modified, language);
    },
    dispose() {
      view.dispose();
      models.original.dispose();
      models.modified.dispose();
    },
  };
}
