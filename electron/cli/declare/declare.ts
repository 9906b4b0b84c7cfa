import type { Command } from 'commander';
import type { TargetArguments, TargetOptions } from '../target';

/** Adds a command's name, options and help. What it does is imported only when it runs, to keep start-up short. */
export type Declare = (
  program: Command,
  target: (word: string | undefined, options: TargetOptions) => TargetArguments,
) => void;
