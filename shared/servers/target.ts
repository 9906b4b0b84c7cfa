import { splitCommandLine } from './command-line';
import { serverConfigSchema, type OptionsInput, type ServerConfig, type Setting, type TargetInput } from './config';
import { suggestName } from './describe';
import { variablesIn } from './variables';

const LOCAL_HOST = /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])(?::(?:\d+|\$\{[^{}]+\}))?(?:[/?]\S*)?$/i;
const HOST_WITH_PORT = /^[a-z\d][a-z\d.-]+:\d+(?:[/?]\S*)?$/i;
const DOMAIN_WITH_PATH = /^(?:[a-z\d-]+\.)+[a-z]{2,}\/(?:\S*\/)?(?:mcp|sse)\/?(?:\?\S*)?$/i;

/** The URL that `text` stands for, with a scheme added where people leave it out. */
export function urlIn(text: string): string | undefined {
  // Until its variables are filled in, there is no telling whether it is valid.
  if (/^https?:\/\//i.test(text) && variablesIn(text).length > 0) return text;
  const scheme = /^([a-z][a-z\d+.-]+):\/\//i.exec(text)?.[1];
  if (scheme) {
    if (!/^https?$/i.test(scheme)) throw new Error(`MCP servers are reached over http or https, not ${scheme}.`);
    if (!URL.canParse(text)) throw new Error('That is not a valid URL. Check the host and the port.');
    return text;
  }
  if (LOCAL_HOST.test(text) || HOST_WITH_PORT.test(text)) {
    return urlIn(`${/^[^/?]*:443\b/.test(text) ? 'https' : 'http'}://${text}`);
  }
  return DOMAIN_WITH_PATH.test(text) ? `https://${text}` : undefined;
}

export function parseAssignment(word: string): Setting | undefined {
  const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(word) ?? [];
  return name === undefined || value === undefined ? undefined : { name, value };
}

/** Whether the first screen's text is a host's configuration, or a fragment of one, rather than a command or URL. */
export const looksLikeConfig = (text: string): boolean =>
  /^\s*(?:[{#]|```|\/\/\s|\/\*|,?\s?"[^"\n]*"\s*:)/.test(text) || /^[ \t]*\[mcp_servers\b/m.test(text);

/** Reads a URL, `demo`, `--module FILE`, or a command with leading `NAME=value` words. Throws a message for a person. */
export function parseTarget(text: string): TargetInput {
  const line = text.trim();
  const url = urlIn(line);
  if (url) return { kind: 'url', url };
  if (line === 'demo') return { kind: 'demo' };
  const words = splitCommandLine(line);
  const commandAt = words.findIndex((word) => !parseAssignment(word));
  const [command, ...args] = commandAt < 0 ? [] : words.slice(commandAt);
  if (!command) throw new Error('Type a command, such as "node server.js", or a URL.');
  const env = words.slice(0, commandAt).flatMap((word) => parseAssignment(word) ?? []);
  if (command === '--module') {
    if (!args[0]) throw new Error('--module needs a file, such as "--module ./server.js".');
    return { kind: 'module', file: args[0], env };
  }
  const quotedUrl = args.length === 0 && urlIn(command);
  return quotedUrl ? { kind: 'url', url: quotedUrl } : { kind: 'stdio', command, args, env };
}

/** It has to be unique but not secret, which spares every command the loading of `crypto`. */
const newId = (): string =>
  [Date.now(), Math.random() * 2 ** 52].map((part) => Math.floor(part).toString(36)).join('-');

export const newServer = (target: TargetInput, options: OptionsInput = {}, name = suggestName(target)): ServerConfig =>
  serverConfigSchema.parse({ id: newId(), name, target, options });
