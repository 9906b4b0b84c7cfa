// The headers that revision 2026-07-28 mirrors from a request's body.
import { textAt } from '../json/spans';
import { asString, dig, isObject, type JsonObject } from '../json/value';
import { isHeaderToken, type Header } from './http-head';

const SENTINEL = /^=\?base64\?(.*)\?=$/s;

export function encodeHeaderValue(value: string): string {
  if (/^[\t -~]*$/.test(value) && value === value.trim() && !SENTINEL.test(value)) return value;
  return `=?base64?${btoa(Array.from(new TextEncoder().encode(value), (byte) => String.fromCharCode(byte)).join(''))}?=`;
}

/** The text inside `=?base64?…?=`, if `value` has that form. */
export function decodeHeaderValue(value: string): string | undefined {
  const encoded = SENTINEL.exec(value)?.[1];
  try {
    return encoded === undefined
      ? undefined
      : new TextDecoder().decode(Uint8Array.from(atob(encoded), (char) => char.charCodeAt(0)));
  } catch {
    return undefined;
  }
}

const NAME_PARAMETER = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
  ['tasks/get', 'taskId'],
  ['tasks/update', 'taskId'],
  ['tasks/cancel', 'taskId'],
]);

export interface MirroredParameter {
  header: string;
  path: string[];
}

const SCHEMA_MAPS = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  '$defs',
  'definitions',
]);
const VALUE_KEYWORDS = new Set(['const', 'enum', 'default', 'examples']);
const MIRRORED_TYPES: unknown[] = ['string', 'integer', 'boolean'];

/** The properties that lead from the root to a schema, as a chain from the end. */
interface Route {
  name: string;
  parent?: Route;
}

function annotationProblem(schema: JsonObject, route: Route | undefined, earlier: Set<string>): string | undefined {
  const name = schema['x-mcp-header'];
  if (typeof name !== 'string' || !isHeaderToken(name)) return 'An x-mcp-header is not a valid header name.';
  if (!route) return `The x-mcp-header "${name}" is not on a property that is reached through "properties" alone.`;
  const types = [schema.type].flat().filter((type) => type !== 'null');
  if (types.length === 0 || !types.every((type) => MIRRORED_TYPES.includes(type))) {
    return `The x-mcp-header "${name}" is on a property that is not a string, integer or boolean.`;
  }
  return earlier.has(name.toLowerCase()) ? `The x-mcp-header "${name}" is used twice.` : undefined;
}

/** The arguments that a tool wants mirrored, or why a client must reject the tool. */
export function mirroredParameters(inputSchema: unknown): { parameters: MirroredParameter[]; problem?: string } {
  const parameters: MirroredParameter[] = [];
  const names = new Set<string>();
  const queue: { schema: unknown; route?: Route }[] = [{ schema: inputSchema }];
  for (const [index, { schema, route }] of queue.entries()) {
    if (Array.isArray(schema)) for (const item of schema) queue.push({ schema: item });
    if (!isObject(schema)) continue;
    if ('x-mcp-header' in schema) {
      const problem = annotationProblem(schema, route, names);
      if (problem) return { parameters: [], problem };
      const name = String(schema['x-mcp-header']);
      const path: string[] = [];
      for (let step = route; step; step = step.parent) path.unshift(step.name);
      names.add(name.toLowerCase());
      parameters.push({ header: `Mcp-Param-${name}`, path });
    }
    for (const [keyword, child] of Object.entries(schema)) {
      if (typeof child !== 'object' || VALUE_KEYWORDS.has(keyword)) continue;
      if (!SCHEMA_MAPS.has(keyword) || !isObject(child)) queue.push({ schema: child });
      else {
        const reachable = keyword === 'properties' && (index === 0 || route !== undefined);
        for (const [name, member] of Object.entries(child)) {
          queue.push({ schema: member, route: reachable ? { name, parent: route } : undefined });
        }
      }
    }
  }
  return { parameters };
}

function parameterText(text: string, message: JsonObject, path: string[]): string | undefined {
  const value = dig(message, 'params', 'arguments', ...path);
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return textAt(text, 'params', 'arguments', ...path);
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
    ? String(value)
    : undefined;
}

/** `Mcp-Method`, `Mcp-Name` and `Mcp-Param-*` for a message, given as text and parsed. */
export function mirroredHeaders(text: string, message: JsonObject, inputSchema?: unknown): Header[] {
  const method = asString(message.method);
  if (method === undefined) return [];
  const nameParameter = NAME_PARAMETER.get(method);
  const values: [string, string | undefined][] = [
    ['Mcp-Method', method],
    ['Mcp-Name', nameParameter && asString(dig(message, 'params', nameParameter))],
  ];
  for (const { header, path } of mirroredParameters(inputSchema).parameters) {
    values.push([header, parameterText(text, message, path)]);
  }
  return values.flatMap(([name, value]): Header[] => (value === undefined ? [] : [[name, encodeHeaderValue(value)]]));
}
