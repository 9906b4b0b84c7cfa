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
