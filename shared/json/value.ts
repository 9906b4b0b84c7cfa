// Lenient readers for parsed JSON. A parsed value guides decisions only: what is shown or sent is always text.

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Returns `undefined`, which no JSON text yields, when `text` is not JSON. */
export function tryParse(text: string): unknown {
  // A thrown error costs microseconds, which adds up in a flood of plain log lines.
  if (!/^\s*(?:\{\s*["}]|\[\s*[-\d"{[\]tfn]|"|-?[\d.eE+-]+\s*$|(?:true|false|null)\s*$)/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function dig(value: unknown, ...keys: string[]): unknown {
  let current = value;
  for (const key of keys) {
    if (!isObject(current) || !Object.hasOwn(current, key)) return undefined;
    current = current[key];
  }
  return current;
}

export const asString = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
export const asNumber = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);
export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asStrings = (value: unknown): string[] => asArray(value).filter((item) => typeof item === 'string');
