// PowerShell keeps the first bare `--` from a script, and npm installs `wirelens` there as a script.
import type { Command } from 'commander';
import { findProgram } from '../engine/system/programs';

/** Puts the `--` back before a program that stands where the target belongs. Any other line is left as it is. */
export function restoreDashes(program: Command, argv: string[]): string[] {
  const named = program.commands.find((command) => command.name() === argv[0]);
  const { options, registeredArguments } = named ?? program;
  const places = [...registeredArguments];
  let cwd = '.';
  for (let index = named ? 1 : 0; index < argv.length; index++) {
    const word = argv[index] ?? '';
    if (/^-./.test(word)) {
      const [flag, attached] = word.split(/=(.*)/s);
      const option = options.find(({ long, short }) => flag === long || flag === short);
      if (!option || flag === '--server' || flag === '--module') break;
      const value = attached ?? (option.required ? argv[++index] : undefined);
      if (flag === '--cwd') cwd = value ?? cwd;
      continue;
    }
    let place = places.shift();
    // A call's arguments may be left out.
    if (place?.name() === 'json' && !place.required && !/^(?:\s*\{|-$)/.test(word)) place = places.shift();
    if (!place) break;
    if (!['target', 'url'].includes(place.name())) continue;
    if (['demo', 'help'].includes(word) || !findProgram(word, cwd, process.env.PATH)) break;
    return [...argv.slice(0, index), '--', ...argv.slice(index)];
  }
  return argv;
}
