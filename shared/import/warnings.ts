import type { ServerConfig } from '../servers/config';

/** A path with spaces, such as `C:\Program Files\x.exe`, has no later word that begins like an option or a path. */
const PATH_THEN_ARGUMENT = /\s(?:--?\w|[/~@"']|\.\.?[/\\]|[A-Za-z]:[/\\])/;

/** Why a server that can be imported will probably not start. */
export function importWarning({ target }: ServerConfig): string | undefined {
  if (target.kind !== 'stdio') return undefined;
  const command = target.command.replace(/\$\{[^}]*\}/g, '/').trim();
  const [program = '', ...rest] = command.split(/\s+/);
  const isPath = /[/\\]/.test(program);
  const runsScript = /[/\\](?:node|python[\d.]*|npx|uvx?|deno|bun)(?:\.exe)?\s/.test(command);
  if (rest.length === 0 || (isPath && !runsScript && !PATH_THEN_ARGUMENT.test(command))) return undefined;
  return 'Its "command" seems to include arguments, so it will not be found. Keep only the program there, put the rest in "args", and import it again.';
}
