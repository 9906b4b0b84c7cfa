// A mask stands where a secret was. It holds nothing that JSON or a header would have to escape.

/** How the secret was written at that place, beyond the escaping of the text round it. */
export type MaskEncoding = 'url' | 'json' | 'base64';

/** Gives what is written in place of a secret: its mask, or else the value itself. A `local` one is not looked for elsewhere. */
export type Hide = (name: string, value: string, how?: { encoding?: MaskEncoding; local?: boolean }) => string;

/** Ends the name of a secret that was a JSON number. Its mask is a string, and is filled in as a number again. */
export const NUMBER_SUFFIX = '.number';

export const MASK = /\{\{secret:([\w.-]+)(?::(url|json|base64))?\}\}/g;

export const maskName = (name: string): string =>
  name
    .replace(/^-+/, '')
    .replace(/[^\w.-]+/g, '_')
    .slice(0, 60) || 'secret';

export const maskOf = (name: string, encoding?: MaskEncoding): string =>
  `{{secret:${name}${encoding ? `:${encoding}` : ''}}}`;

export const hasMask = (text: string): boolean => text.includes('{{secret:');

export const maskNamesIn = (text: string): string[] => [
  ...new Set(Array.from(text.matchAll(MASK), ([, name = '']) => name)),
];

export const escapeJson = (text: string): string => JSON.stringify(text).slice(1, -1);

export const replaceMasks = (
  text: string,
  replace: (name: string, encoding: MaskEncoding | undefined) => string,
): string => text.replace(MASK, (_mask, name: string, encoding?: MaskEncoding) => replace(name, encoding));

const NUMBER_MASK = /(?<!\\)"\{\{secret:([\w.-]+\.number(?:-\d+)?)\}\}"/g;

export const fillNumbers = (json: string, valueOf: (name: string) => string | undefined): string =>
  json.replace(
    NUMBER_MASK,
    (mask, name: string) => /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/.exec(valueOf(name) ?? '')?.[0] ?? mask,
  );

/** Where a fixture's secret may be given. The prefix keeps a fixture from asking for just any variable. */
export const variableFor = (name: string): string => `WIRELENS_SECRET_${name.toUpperCase().replace(/\W/g, '_')}`;
