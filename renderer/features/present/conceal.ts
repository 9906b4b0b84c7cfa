// Hides private text where it is drawn, after React and before the paint. No store, field value or message is
// changed, so what was hidden can never be sent or saved in place of the real thing.
import { conceal } from '#shared/present/private-text';

const SHOWN_ATTRIBUTES = ['title', 'placeholder'];
/** A field's text is its value, and an editor cuts its lines into pieces. Both are covered instead. */
const NOT_REWRITTEN = 'style, script, textarea, .monaco-editor';

/** Returns the function that puts everything back. */
export function concealPage(pattern: RegExp): () => void {
  const originals = new WeakMap<Node, { real: string; shown: string }>();

  function rewrite(node: Node) {
    const real = node.nodeValue ?? '';
    if (originals.get(node)?.shown === real) return;
    const shown = conceal(real, pattern);
    if (shown === real) return;
    // An option without a value stands for its text.
    if (node.parentElement instanceof HTMLOptionElement)
      node.parentElement.setAttribute('value', node.parentElement.value);
    originals.set(node, { real, shown });
    node.nodeValue = shown;
  }

  function restore(node: Node) {
    const original = originals.get(node);
    if (original?.shown === node.nodeValue) node.nodeValue = original.real;
  }

  function cover(field: unknown) {
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)
      field.toggleAttribute('data-concealed', field.value.search(pattern) >= 0);
  }

  function visit(node: Node, change: (text: Node) => void, deep: boolean) {
    if (node instanceof Text) change(node);
    if (!(node instanceof Element)) return;
    cover(node);
    for (const attribute of SHOWN_ATTRIBUTES.flatMap((name) => node.getAttributeNode(name) ?? [])) change(attribute);
    if (deep && !node.matches(NOT_REWRITTEN)) for (const child of node.childNodes) visit(child, change, true);
  }

  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      const element = target instanceof Element ? target : target.parentElement;
      cover(element);
      if (element?.closest(NOT_REWRITTEN)) continue;
      if (type === 'childList') for (const node of addedNodes) visit(node, rewrite, true);
      else visit(target, rewrite, false);
    }
    observer.takeRecords();
  });
  const root = document.documentElement;
  const onInput = ({ target }: Event) => cover(target);
  visit(root, rewrite, true);
  observer.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: [...SHOWN_ATTRIBUTES, 'value'],
  });
  root.addEventListener('input', onInput);

  return () => {
    observer.disconnect();
    root.removeEventListener('input', onInput);
    visit(root, restore, true);
    for (const field of root.querySelectorAll('[data-concealed]')) field.removeAttribute('data-concealed');
  };
}
