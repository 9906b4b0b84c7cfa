// A browser drops the focus when its element is removed or disabled. This hands it to the nearest pane instead.

type Finder = () => HTMLElement | null | undefined;

export const FIELD = ':is(input, textarea, select, [role="textbox"]):not(:disabled, [aria-hidden="true"])';
const LIST = '[role="tree"], [role="grid"]';
const PANE = '[data-pane]';
const WAIT_MS = 3000;

/** The focused element, then its ancestors. */
let trail: HTMLElement[] = [];
let awaited: { find: Finder; until: number } | undefined;

const isShown = (element: HTMLElement) =>
  element.offsetWidth > 0 && element.offsetHeight > 0 && element.checkVisibility({ visibilityProperty: true });

/** Neither covered nor in a collapsed pane, where an element keeps its own size. */
export const isInView = (element: HTMLElement): boolean =>
  isShown(element) && isShown(element.closest<HTMLElement>(PANE) ?? element);

function enter(pane: HTMLElement | null | undefined) {
  const inside = pane?.querySelector<HTMLElement>(`${LIST}, [data-arguments] ${FIELD}`);
  (inside && isShown(inside) ? inside : pane)?.focus();
}

function recover() {
  const dialog = [...document.querySelectorAll<HTMLElement>('dialog:modal')].at(-1);
  const nearest = trail.find((element) => element.isConnected);
  const pane = nearest?.closest<HTMLElement>(`${PANE}, [data-tab-view]`);
  // Never a field or a button of a form, where the next key would do what nobody meant.
  const list = (pane ?? document).querySelector<HTMLElement>(LIST);
  (dialog ?? list ?? pane ?? document.querySelector<HTMLElement>(`main ${FIELD}`))?.focus({ preventScroll: true });
}

function settle() {
  const found = awaited && performance.now() < awaited.until && awaited.find();
  if (found) {
    awaited = undefined;
    found.focus();
  }
  const [last] = trail;
  const { activeElement, body } = document;
  if (!last || (activeElement !== body && activeElement !== last)) return;
  if (!last.isConnected || last.matches(':disabled, [hidden], [hidden] *')) recover();
}

/** For an element that an action is about to bring on screen. */
export function focusOnceDrawn(find: Finder): void {
  awaited = { find, until: performance.now() + WAIT_MS };
  settle();
}

export function focusNextPane(step: 1 | -1): void {
  const panes = [...document.querySelectorAll<HTMLElement>(PANE)].filter(isShown);
  const at = panes.findLastIndex((pane) => pane.contains(document.activeElement));
  enter(panes.at((Math.max(at, step < 0 ? 0 : -1) + step) % panes.length));
}

export function keepFocus(): void {
  addEventListener('focusin', (event) => {
    trail = event.composedPath().filter((node) => node instanceof HTMLElement);
  });
  addEventListener('pointerdown', () => (awaited = undefined));
  new MutationObserver(settle).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ['disabled', 'hidden'],
  });
}
