import { quoteAroundHome, quoteWord } from './command-line';
import type { Target, TargetInput } from './config';

export type TransportKind = 'stdio' | 'http' | 'sse' | 'memory';

export const TRANSPORT_NAMES: Record<TransportKind, string> = {
  stdio: 'stdio',
  http: 'Streamable HTTP',
  sse: 'HTTP+SSE',
  memory: 'In-memory',
};

/** The full command, URL or file, on one line. */
export function describeTarget(target: Target): string {
  switch (target.kind) {
    case 'stdio':
      return [target.command, ...target.args]
        .map((word, at) => (target.quotedArgs?.includes(at - 1) ? quoteWord(word) : quoteAroundHome(word)))
        .join(' ');
    case 'url':
      return target.url;
    case 'module':
      return target.file;
    case 'demo':
      return 'The built-in task tracker';
  }
}

const LAUNCHERS =
  /^(?:node|npx|npm|pnpm|yarn|bunx?|deno|tsx|uvx?|pipx|python[\d.]*|py|dotnet|go|cargo|java|cmd|docker)$/i;
const LAUNCHER_WORDS = /^(?:-.*|\/c|run|exec|dlx|x)$/;
const GENERIC_NAMES = /^(?:index|main|cli|app|dist|build|src|bin|lib|\.*)$/;

function stem(path: string): string {
  const parts = path.replace(/(?<=.)@[^/\\]*$/, '').split(/[/\\]/);
  const names = parts.map((part) => part.replace(/\.(?:[cm]?[jt]s|py|exe|cmd|jar|dll)$/i, ''));
  return names.findLast((name) => !GENERIC_NAMES.test(name)) ?? names.at(-1) ?? path;
}

/** A short name for a server that the person has not named. It never draws on the value of an option. */
export function suggestName(target: TargetInput): string {
  switch (target.kind) {
    case 'stdio': {
      const words = [target.command, ...(target.args ?? [])];
      const program = words.find(
        (word, index) =>
          !LAUNCHERS.test(stem(word)) &&
          !LAUNCHER_WORDS.test(word) &&
          !word.includes('=') &&
          !/^-(?![ymu]$|-yes$|-rm$)/.test(words[index - 1] ?? ''),
      );
      return stem(program ?? target.command);
    }
    case 'url':
      return /^\w+:\/\/(?:[^/?#]*@)?([^/?#]*)/.exec(target.url)?.[1] ?? 'server';
    case 'module':
      return stem(target.file);
    case 'demo':
      return 'demo';
  }
}

export function freeName(wanted: string, taken: { has(name: string): boolean }): string {
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted} ${count}`;
  return name;
}
