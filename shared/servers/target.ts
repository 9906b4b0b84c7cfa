import { splitWords, withHome, type Word } from './command-line';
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

const pathOf = ({ text, quoted }: Word): string => (quoted ? `./${text}` : text);

export function commandOf(program: Word, words: Word[]): Extract<TargetInput, { kind: 'stdio' }> {
  const quotedArgs = words.flatMap(({ quoted }, at) => (quoted ? [at] : []));
  const args = words.map(({ text }) => text);
  return { kind: 'stdio', command: pathOf(program), args, ...(quotedArgs.length > 0 && { quotedArgs }) };
}

/** Reads a URL, `demo`, `--module FILE`, or a command with leading `NAME=value` words. Throws a message for a person. */
export function parseTarget(text: string): TargetInput {
  const line = text.trim();
  const url = urlIn(line);
  if (url) return { kind: 'url', url };
  if (line === 'demo') return { kind: 'demo' };
  const words = splitWords(line);
  const commandAt = words.findIndex(({ text: word }) => !parseAssignment(word));
  const [command, ...args] = commandAt < 0 ? [] : words.slice(commandAt);
  if (!command?.text) throw new Error('Type a command, such as "node server.js", or a URL.');
  // The value of a variable need not be a path, so its `~` is filled in only here, where a shell would.
  const env = words
    .slice(0, commandAt)
    .flatMap(({ text: word, quoted }) => parseAssignment(quoted ? word : withHome(word, '${userHome}')) ?? []);
  if (command.text === '--module') {
    if (!args[0]?.text) throw new Error('--module needs a file, such as "--module ./server.js".');
    return { kind: 'module', file: pathOf(args[0]), env };
  }
  const quotedUrl = args.length === 0 && urlIn(command.text);
  return quotedUrl ? { kind: 'url', url: quotedUrl } : { ...commandOf(command, args), env };
}

/** It has to be unique but not secret, which spares every command the loading of `crypto`. */
const newId = (): string =>
  [Date.now(), Math.random() * 2 ** 52].map((part) => Math.floor(part).toString(36)).join('-');

export const newServer = (target: TargetInput, options: OptionsInput = {}, name = suggestName(target)): ServerConfig =>
  serverConfigSchema.parse({ id: newId(), name, target, options });
