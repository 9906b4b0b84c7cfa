// One server's entry, in the shape that the hosts share. Each error is the reason why the entry is skipped.
import { clip } from '../format';
import { urlIn } from '../servers/target';
import { variablesIn } from '../servers/variables';
import type { Table, Value } from './document';
import type { ImportedServer } from './imported';

const ADDRESS_KEYS = ['httpUrl', 'url', 'serverUrl'];

const TRANSPORTS = new Map<string, ImportedServer['transport']>([
  ['stdio', 'stdio'],
  ['local', 'stdio'],
  ['http', 'http'],
  ['streamablehttp', 'http'],
  ['sse', 'sse'],
  ['remote', 'auto'],
]);

export const isEntry = (value: Value): boolean =>
  value instanceof Map && ['command', ...ADDRESS_KEYS].some((key) => typeof value.get(key) === 'string');

function scalar(value: Value, what: string): string {
  if (typeof value === 'object') throw new Error(`${what} must be text.`);
  return String(value);
}

function textIn(entry: Table, key: string): string | undefined {
  const text = scalar(entry.get(key) ?? '', `Its "${key}"`);
  return text.trim() ? text : undefined;
}

function argsIn(entry: Table): string[] {
  const args = entry.get('args') ?? [];
  if (!Array.isArray(args)) throw new Error('Its "args" must be a list, such as ["server.js", "--quiet"].');
  return args.map((argument) => scalar(argument, 'Each of its "args"'));
}

function settingsIn(entry: Table, key: string): Record<string, string> {
  const table = entry.get(key) ?? new Map<string, Value>();
  if (!(table instanceof Map)) throw new Error(`Its "${key}" must be names with values, such as {"NAME": "value"}.`);
  const set = [...table].filter(([, value]) => value !== null);
  return Object.fromEntries(set.map(([name, value]) => [name, scalar(value, `"${name}" in its "${key}"`)]));
}

function declaredTransport(entry: Table): ImportedServer['transport'] | undefined {
  const type = textIn(entry, 'type') ?? textIn(entry, 'transport') ?? textIn(entry, 'transportType');
  const transport = type === undefined ? undefined : TRANSPORTS.get(type.toLowerCase().replace(/[\s_-]/g, ''));
  if (type && !transport) throw new Error(`Its transport, "${clip(type, 40)}", is not stdio, http or sse.`);
  return transport;
}

function address(written: string): string {
  const url = variablesIn(written).length > 0 ? written : urlIn(written.trim());
  if (!url) throw new Error('Its URL must begin with http:// or https://.');
  return url;
}

export function readEntry(entry: Table): Omit<ImportedServer, 'name' | 'variables'> {
  const declared = declaredTransport(entry);
  const command = textIn(entry, 'command')?.trim();
  const addressKey = ADDRESS_KEYS.find((key) => textIn(entry, key));
  const url = addressKey && textIn(entry, addressKey);
  if (!command && !url) throw new Error('It has neither a command nor a URL.');
  const transport = declared ?? (addressKey === 'httpUrl' ? 'http' : command ? 'stdio' : 'auto');
  const enabled = textIn(entry, 'disabled') !== 'true' && textIn(entry, 'enabled') !== 'false';
  const nothing = { transport, command: null, args: [], env: {}, cwd: null, url: null, headers: {}, enabled };
  if (transport !== 'stdio') {
    if (!url) throw new Error(`Its transport is ${transport}, but it has no URL.`);
    return { ...nothing, url: address(url), headers: settingsIn(entry, 'headers') };
  }
  if (!command) throw new Error('Its transport is stdio, but it has no command.');
  const envFile = textIn(entry, 'envFile');
  const cwd = textIn(entry, 'cwd') ?? null;
  return { ...nothing, command, args: argsIn(entry), env: settingsIn(entry, 'env'), cwd, ...(envFile && { envFile }) };
}
