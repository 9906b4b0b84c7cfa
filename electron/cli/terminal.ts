import { printable } from './output';

export const hasTerminal = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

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

export const agrees = async (question: string): Promise<boolean> => /^y/i.test(await prompt(`${question} [y/N] `));
