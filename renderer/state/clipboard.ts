import { askToConfirm, toastError } from '../ui';
import { engine } from './engine';

/** The one writer of the clipboard. Call it directly only for an export, which is masked already. */
export async function copyMasked(masked: Promise<string>): Promise<void> {
  // The browser allows a write only near a key or click, so it is asked for at once and the text follows.
  const blob = masked.then((text) => new Blob([text], { type: 'text/plain' }));
  await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })])]);
}

export const copyText = (text: string): Promise<void> => copyMasked(engine.redact(text));

/** For a URL that a mask would break. If the gate would change it, the person decides. Resolves to whether it is copied. */
export async function copyWholeUrl(url: string): Promise<boolean> {
  const masked = await engine.redact(url);
  const message = `It works only with the values that are masked here: ${masked}`;
  if (masked !== url && !(await askToConfirm({ title: 'Copy the URL with its secrets?', message, action: 'Copy' })))
    return false;
  await copyMasked(Promise.resolve(url));
  return true;
}

/** Where Monaco takes keys, with and without the browser's `EditContext`. */
const EDITOR_INPUT = '.native-edit-context, .native-edit-context *, .inputarea';
const TYPED = 'input:read-write, textarea:read-write';

/** Monaco draws only the lines in view, so it is asked for its selection, with a clipboard that leads nowhere. */
function selectedInEditor(input: Element): string {
  const clipboardData = new DataTransfer();
  input.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true }));
  return clipboardData.getData('text/plain');
}

/** The removed lines of a diff are page text, with no line breaks and with unbreakable spaces. */
function selectedInDiff(selection: Selection): string {
  const lines = selection.getRangeAt(0).cloneContents().querySelectorAll('.view-line');
  const text = Array.from(lines, (line) => line.textContent).join('\n') || selection.toString();
  return text.replaceAll('\u00a0', ' ');
}

function readOnlySelection(target: EventTarget | null): string | undefined {
  if (target instanceof Element && target.matches(EDITOR_INPUT))
    return target.closest('[data-editable]') ? undefined : selectedInEditor(target);
  if (document.activeElement?.matches(TYPED)) return undefined;
  const selection = getSelection();
  if (!selection?.rangeCount) return '';
  return target instanceof Element && target.closest('.line-delete') ? selectedInDiff(selection) : selection.toString();
}

function onCopy(event: ClipboardEvent) {
  const text = event.isTrusted ? readOnlySelection(event.target) : undefined;
  if (text === undefined) return;
  event.preventDefault();
  event.stopPropagation();
  if (text) copyText(text).catch(toastError);
}

/** A drag needs its text at once, and cannot wait for the gate. */
function onDragStart(event: DragEvent) {
  if (!(event.target instanceof Element && event.target.matches(TYPED))) event.preventDefault();
}

/** Sends what the keys and the Edit menu copy from read-only text through the gate, and lets none of it be dragged. */
export function gateCopies(): void {
  // A cut in a read-only editor removes nothing, but still copies.
  for (const type of ['copy', 'cut'] as const) addEventListener(type, onCopy, { capture: true });
  addEventListener('dragstart', onDragStart, { capture: true });
}
