const BYTE_UNITS = ['B', 'kB', 'MB', 'GB'];
/** 1023.5 kB and up would round to 1024 kB, so it takes the next unit. */
const ROUNDING = 1024 / 1023.5;

export function formatBytes(bytes: number): string {
  const unit = Math.min(Math.floor(Math.log2(Math.max(bytes, 1) * ROUNDING) / 10), BYTE_UNITS.length - 1);
  const amount = bytes / 1024 ** unit;
  return `${unit === 0 || amount >= 99.95 ? Math.round(amount) : amount.toFixed(1)} ${BYTE_UNITS[unit]}`;
}

export function formatDuration(ms: number): string {
  if (ms < 9.95) return `${ms.toFixed(1)} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 120_000) return `${Number((ms / 1000).toFixed(2))} s`;
  return `${Math.round(ms / 60_000)} min`;
}

/** Groups digits by hand, because the first use of `Intl` loads locale data for tens of milliseconds. */
export const formatCount = (count: number): string =>
  String(count).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));

export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;

/** Also drops a word that the cut would split. It may be a secret, and a piece of one is never masked. */
export const clipAtWord = (text: string, length: number): string =>
  text.length > length ? clip(text, length).replace(/[^\s"'<>]{1,200}…$/, '…') : text;

export const errorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));
