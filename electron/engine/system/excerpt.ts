import { clipAtWord } from '#shared/format';

export type Masker = (text: string) => string;

/** The start of a server's text, for a message. It masks first, because a secret that was cut is not recognised. */
export const excerpt = (text: string, length: number, mask: Masker): string => clipAtWord(mask(text), length);
