/* oxlint-disable import/default -- Vite gives a `?worker` import its default export. */
// Monaco set up for JSON, and themed from the tokens.
import { editor, Range } from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/features/register.all';
// The JSON mode brings the remaining features, and their services must exist before the first editor does.
import 'monaco-editor/internal/common/workers.js';
import JsonWorker from 'monaco-editor/languages/features/json/json.worker?worker';
import { jsonDefaults } from 'monaco-editor/languages/features/json/register';

export { editor, Range };

self.MonacoEnvironment = { getWorker: (_id, label) => (label === 'json' ? new JsonWorker() : new EditorWorker()) };

// No hovers: they would draw a schema's Markdown, remote images included.
jsonDefaults.setModeConfiguration({ tokens: true, completionItems: true, diagnostics: true });

const schemas = new Map<string, unknown>();

function configureJson() {
  jsonDefaults.setDiagnosticsOptions({
    validate: true,
    enableSchemaRequest: false,
    schemaRequest: 'ignore',
    schemaValidation: 'ignore',
    schemas: Array.from(schemas, ([model, schema]) => ({ uri: `${model}/schema`, fileMatch: [model], schema })),
  });
}

export function setSchema(model: editor.ITextModel, schema: unknown): void {
  const uri = model.uri.toString();
  if (schema !== undefined) schemas.set(uri, schema);
  else if (!schemas.delete(uri)) return;
  configureJson();
}

/** Monaco takes only hex colours, so each token is resolved through an element. */
function colorOf(token: string): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(--${token})`;
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
  probe.remove();
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('')}`;
}

function applyTheme() {
  const background = colorOf('bg');
  editor.defineTheme('wirelens', {
    base: background < '#8' ? 'vs-dark' : 'vs',
    inherit: true,
    rules: Object.entries({
      '': 'text',
      'string.key.json': 'syntax-key',
      'string.value.json': 'syntax-string',
      number: 'syntax-number',
      'keyword.json': 'syntax-keyword',
      delimiter: 'text-faint',
    }).map(([token, color]) => ({ token, foreground: colorOf(color) })),
    colors: {
      'editor.background': background,
      'editor.foreground': colorOf('text'),
      'editorLineNumber.foreground': colorOf('text-faint'),
      'editorLineNumber.activeForeground': colorOf('text-muted'),
      'editorIndentGuide.background1': colorOf('border'),
      'editorWidget.background': colorOf('bg-raised'),
      'editorWidget.border': colorOf('border-strong'),
      'editorSuggestWidget.selectedBackground': colorOf('bg-selected'),
      'editorSuggestWidget.selectedForeground': colorOf('text'),
      'editorSuggestWidget.selectedIconForeground': colorOf('text'),
      'editorSuggestWidget.highlightForeground': colorOf('accent'),
      'editorSuggestWidget.focusHighlightForeground': colorOf('accent'),
      'diffEditor.insertedLineBackground': colorOf('success-bg'),
      'diffEditor.insertedTextBackground': `${colorOf('success')}14`,
      'diffEditor.removedLineBackground': colorOf('danger-bg'),
      'diffEditor.removedTextBackground': `${colorOf('danger')}14`,
      'diffEditor.diagonalFill': colorOf('border'),
      focusBorder: colorOf('accent'),
      ...Object.fromEntries(
        [1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, colorOf('text-faint')]),
      ),
    },
  });
  editor.setTheme('wirelens');
}

/** Starts Monaco's services, which is a large part of the cost of the first editor. */
export function startMonaco(): void {
  configureJson();
  applyTheme();
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', applyTheme);
  new MutationObserver(applyTheme).observe(document.documentElement, { attributeFilter: ['data-theme'] });
  void document.fonts.ready.then(() => editor.remeasureFonts());
}
