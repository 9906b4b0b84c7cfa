/** Who wrote a text, which decides how much a name alone counts for. In `auth` and `setting`, credentials are expected. */
export type Source = 'received' | 'sent' | 'auth' | 'setting';

/** A stretch of text that is a secret, or may be one. */
export interface Found {
  start: number;
  end: number;
  name: string;
  /** With the escapes and encodings of its place undone. */
  value: string;
  /** It deserves a look, but is not masked. */
  doubtful?: boolean;
  /** It is masked here, but not looked for elsewhere. */
  local?: boolean;
  /** It is a JSON number, so its mask needs quotes. */
  number?: boolean;
}

/** In order, and of those that start together the longest first. */
export const byPlace = (a: Found, b: Found): number => a.start - b.start || b.end - a.end;

export const foundAt = (start: number, name: string, value: string, more?: Partial<Found>): Found => ({
  start,
  end: start + value.length,
  name,
  value,
  ...more,
});
