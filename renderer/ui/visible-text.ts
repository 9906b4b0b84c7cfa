const HIDDEN = /[\u0000-\u001f\u007f-\u009f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Writes control characters, and those that hide or reorder text, as escapes in place of letting them act. */
export const visibleText = (text: string): string =>
  text.replace(HIDDEN, (char) => SHORT_ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const visibleLines = (text: string): string => text.trimEnd().split(/\r?\n/).map(visibleText).join('\n');
