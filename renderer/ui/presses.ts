// A double click or a held key is one press. Its later parts would act again, or on whatever has taken the control's
// place. The system says which they are, so no timer holds up a press that is meant.

const CONTROL = 'button, a[href], label, summary, [role="menuitem"], [role="option"]';
/** Controls that step, fold or tick, which people press quickly on purpose. A button joins with `data-repeats`. */
const REPEATS = '[data-repeats], [aria-expanded], label, summary';
const ACTING_KEYS = new Set(['Enter', ' ', 'Escape']);

let clicked: Element | null = null;
let pressed: KeyboardEvent | undefined;

function ignore(event: Event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onClick(event: MouseEvent) {
  const control = event.target instanceof Element ? event.target.closest(CONTROL) : null;
  if (event.detail <= 1) clicked = control;
  else if (control && !(control === clicked && control.matches(REPEATS))) ignore(event);
}

function mayRepeat({ key, target }: KeyboardEvent): boolean {
  if (!(target instanceof Element) || target !== pressed?.target) return false;
  if (key !== 'Enter' || target.closest('[data-repeats], [data-editor]')) return true;
  // A box that is sent by Enter has prevented the new line.
  return target instanceof HTMLTextAreaElement && !pressed.defaultPrevented;
}

function onKeyDown(event: KeyboardEvent) {
  if (!ACTING_KEYS.has(event.key)) return;
  if (!event.repeat) pressed = event;
  else if (!mayRepeat(event)) ignore(event);
}

export function actOncePerPress(): void {
  // The second `mousedown` would take back the focus that the first click has moved on.
  for (const type of ['mousedown', 'click'] as const) addEventListener(type, onClick, { capture: true });
  addEventListener('keydown', onKeyDown, { capture: true });
}
