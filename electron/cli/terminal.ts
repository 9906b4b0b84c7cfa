import { isatty } from 'node:tty';
import type { AuthPrompt } from '#shared/api/auth';
import type { Terminal } from '../engine/service/command-line';
import type { AuthOptions } from './auth-options';
import { printable, warn } from './output';

export const hasTerminal = (): boolean => isatty(0) && isatty(2);

export async function prompt(question: string, hidden = false): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  process.stderr.write(printable(question));
  const lines = createInterface({ input: process.stdin, terminal: hidden });
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  try {
    return await lines.question('');
  } finally {
    lines.close();
    if (hidden) process.stderr.write('\n');
  }
}

const agrees = async (question: string): Promise<boolean> => /^y/i.test(await prompt(`${question} [y/N] `));

/** With nobody there, there is no attendant, and a sign-in that needs a person fails at once. */
function attendantFor({ signIn = hasTerminal() ? 'open' : 'never' }: AuthOptions): Terminal['attendant'] {
  if (signIn === 'never') return undefined;
  let shown: AuthPrompt | undefined;
  return (auth) => {
    const prompt = auth.state?.prompt;
    if (!prompt || prompt === shown) return;
    shown = prompt;
    if (prompt.kind === 'consent') {
      const question = `A public server asks for a request to the private address ${prompt.url}. Allow ${prompt.host}?`;
      void Promise.resolve(hasTerminal() && agrees(question)).then((allow) => auth.answerConsent(allow));
      return;
    }
    warn(`Sign in at ${prompt.url}`);
    if (signIn === 'print') return;
    import('open')
      .then(({ default: open }) => open(prompt.url))
      .catch(() => warn('No browser could be opened. Open that URL yourself.'));
  };
}

export const terminalFor = (options: AuthOptions): Terminal => ({
  warn,
  attendant: attendantFor(options),
  async review({ name }, { target, settings, given }) {
    const lines = [target, ...settings, ...given.map((variable) => `It is given: ${variable}`)];
    warn(`"${name}" came from a file, and this is its first use.\n${lines.map((line) => `  ${line}`).join('\n')}`);
    // In a script, naming the server is the consent, and the app still asks before its own first connection.
    if (!hasTerminal()) return false;
    if (!(await agrees('Connect?'))) throw new Error('Nothing was started.');
    return true;
  },
  async answer({ label, description, secret }) {
    const variable = label.toUpperCase().replace(/\W/g, '_');
    const value =
      process.env[variable] ??
      (hasTerminal() ? await prompt(`${label}${description ? ` (${description})` : ''}: `, secret) : undefined);
    if (value !== undefined) return value;
    throw new Error(
      `The server needs a value for "${label}". Set the environment variable ${variable}, or run this in a terminal.`,
    );
  },
});
