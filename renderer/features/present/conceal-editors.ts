import { editor, Range } from '../../ui/code/monaco';
import styles from './present.module.css';

/** An editor cuts its lines into pieces, so its own text is searched. Returns the function that ends it. */
export function concealEditors(pattern: RegExp): () => void {
  const undo = new Map<editor.ITextModel, () => void>();

  function watch(model: editor.ITextModel) {
    let blots: string[] = [];
    function blot() {
      const found = Array.from(model.getValue().matchAll(pattern), ({ index, 0: { length } }) => ({
        range: Range.fromPositions(model.getPositionAt(index), model.getPositionAt(index + length)),
        options: { inlineClassName: styles.blot },
      }));
      blots = model.deltaDecorations(blots, found);
    }
    blot();
    const changes = model.onDidChangeContent(blot);
    undo.set(model, () => {
      changes.dispose();
      model.deltaDecorations(blots, []);
    });
  }

  editor.getModels().forEach(watch);
  const listeners = [editor.onDidCreateModel(watch), editor.onWillDisposeModel((model) => undo.delete(model))];
  return () => {
    for (const listener of listeners) listener.dispose();
    for (const each of undo.values()) each();
  };
}

/** An editor takes its text size from the page when it is made, and does not follow it. */
export function resizeEditors(): void {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  for (const view of editor.getEditors()) view.updateOptions({ fontSize: 0.75 * rem, lineHeight: 1.125 * rem });
}
