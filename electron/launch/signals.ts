import { constants } from 'node:os';

/** Exits with the code that a shell gives a program that the signal ended. */
export const exitFor = (signal: NodeJS.Signals): never => process.exit(128 + constants.signals[signal]);

/** Runs `stop` for the first signal only: under npm, one Ctrl+C arrives twice. */
export function onStopSignal(stop: (signal: NodeJS.Signals) => void): () => void {
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  let stopping = false;
  const listener = (signal: NodeJS.Signals) => {
    if (!stopping) stop(signal);
    stopping = true;
  };
  for (const signal of signals) process.on(signal, listener);
  return () => signals.forEach((signal) => process.off(signal, listener));
}
