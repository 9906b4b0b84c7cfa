const HIDDEN = /[\u0000-\u001f\u007f-\u009f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;
const CONTROL_PICTURES = 0x2400;

/** Shows control characters, and those that hide or reorder text, in place of letting them act. */
export const visibleText = (text: string): string =>
  text.replace(HIDDEN, (char) => {
    const code = char.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : `\\u${code.toString(16).padStart(4, '0')}`;
  });

export const visibleLines = (text: string): string => text.trimEnd().split(/\r?\n/).map(visibleText).join('\n');
