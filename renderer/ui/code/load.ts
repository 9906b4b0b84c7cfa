import { afterFrame } from '../after-frame';

// Monaco takes a third of a second to evaluate. Loaded from its lowest layers up, no piece holds the page for long.
const LAYERS = [
  () => import('monaco-editor/editor/common/model/textModel.js'),
  () => import('monaco-editor/editor/browser/view.js'),
  () => import('monaco-editor/editor/browser/widget/codeEditor/codeEditorWidget.js'),
  () => import('monaco-editor/editor/standalone/browser/standaloneServices.js'),
  () => import('monaco-editor/editor'),
  () => import('monaco-editor/editor/contrib/suggest/browser/suggestController.js'),
  () => import('monaco-editor/editor/contrib/hover/browser/hoverContribution.js'),
  () => import('monaco-editor/editor/contrib/inlineCompletions/browser/inlineCompletions.contribution.js'),
];

export type Editors = typeof import('./editors');

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

async function load(): Promise<Editors> {
  for (const layer of LAYERS) await layer().then(nextTask);
  const editors = await import('./editors');
  await nextTask();
  editors.startMonaco();
  await nextTask();
  return editors;
}

let loading: Promise<Editors> | undefined;

const loadOnce = (): Promise<Editors> =>
  (loading ??= load().catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));

let turn: Promise<unknown> = Promise.resolve();

/** Callers are served a frame apart, since making a request's and a response's editor in one go would stall the page. */
export function loadEditors(): Promise<Editors> {
  const served = turn.then(loadOnce);
  turn = served.catch(() => {}).then(afterFrame);
  return served;
}
