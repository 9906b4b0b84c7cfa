// Paints over private text wherever the page has some, so that no view needs to know of it. The text stays as React
// drew it, and what is hidden can never be sent, saved or copied in place of the real thing.
import { conceal } from '#shared/present/private-text';

const HIGHLIGHT = 'private';

/** A highlight does not reach fields, options, tooltips and the labels of a drawing. */
const outOfReach = () => document.querySelectorAll('input, textarea, option, [title], svg text');

/** Returns the function that ends it. */
export function concealPage(pattern: RegExp): () => void {
  const found = new WeakMap<Node, { text: string; matches: RegExpExecArray[] }>();
  const titles = new WeakMap<Element, { real: string; shown: string }>();

  /** The whole page is visited at each change, and only what changed is searched again. */
  function matchesIn(node: Node, text: string): RegExpExecArray[] {
    if (found.get(node)?.text !== text) found.set(node, { text, matches: [...text.matchAll(pattern)] });
    return found.get(node)?.matches ?? [];
  }

  function cover(element: Element) {
    const holds = (text: string) => matchesIn(element, text).length > 0;
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)
      element.toggleAttribute('data-concealed', holds(element.value || element.placeholder));
    if (element instanceof SVGTextElement) element.toggleAttribute('data-concealed', holds(element.textContent));
    if (element instanceof HTMLOptionElement) {
      if (holds(element.text)) element.label = conceal(element.text, pattern);
      else element.removeAttribute('label');
    }
    const real = element.getAttribute('title');
    if (real && real !== titles.get(element)?.shown && real.search(pattern) >= 0) {
      // No style reaches a tooltip, so this alone is swapped for a while.
      const shown = conceal(real, pattern);
      titles.set(element, { real, shown });
      element.setAttribute('title', shown);
    }
  }

  function uncover(element: Element) {
    element.removeAttribute('data-concealed');
    if (element instanceof HTMLOptionElement) element.removeAttribute('label');
    const title = titles.get(element);
    if (title && element.getAttribute('title') === title.shown) element.setAttribute('title', title.real);
  }

  function paint() {
    const highlight = new Highlight();
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = texts.nextNode()) instanceof Text;)
      for (const { index, 0: match } of matchesIn(node, node.data))
        highlight.add(
          new StaticRange({
            startContainer: node,
            startOffset: index,
            endContainer: node,
            endOffset: index + match.length,
          }),
        );
    CSS.highlights.set(HIGHLIGHT, highlight);
    outOfReach().forEach(cover);
    observer.takeRecords();
  }

  // An observer is called before the frame is painted, so nothing shows even for a moment.
  const observer = new MutationObserver(paint);
  observer.observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['title', 'placeholder', 'value'],
  });
  addEventListener('input', paint);
  paint();

  return () => {
    observer.disconnect();
    removeEventListener('input', paint);
    CSS.highlights.delete(HIGHLIGHT);
    outOfReach().forEach(uncover);
  };
}
