// The value of a `time:` term.

/** In whole microseconds since the log's first row, from `from` to just before `to`. */
export interface TimeRange {
  from: number;
  to: number;
}

const UNITS: Record<string, number> = { ms: 1e3, s: 1e6, min: 60e6, h: 3600e6 };

export const microsSince = (firstMs: number, timeMs: number): number => Math.round((timeMs - firstMs) * 1000);

function readMoment(text: string): number {
  const [, digits, unit = 's'] = /^(\d+(?:\.\d+)?)(ms|s|min|h)?$/.exec(text) ?? [];
  return Math.round(Number(digits) * (UNITS[unit] ?? NaN));
}

function bounds(text: string): [from: number, to: number] {
  const [, sign, orEqual, moment = ''] = /^([<>])(=?)(.*)$/.exec(text) ?? [];
  if (sign === '>') return [readMoment(moment) + (orEqual ? 0 : 1), Infinity];
  if (sign === '<') return [-Infinity, readMoment(moment) + (orEqual ? 1 : 0)];
  const [, from = '', to = ''] = /^(.+)\.\.(.+)$/.exec(text) ?? [];
  return [readMoment(from), readMoment(to)];
}

/** Reads `2s..1.5min`, `>10s` or `<=500ms`. A bare number is seconds. */
export function readTimeRange(text: string): TimeRange | undefined {
  const [from, to] = bounds(text);
  return from < to ? { from, to } : undefined;
}

export const timeRangeText = ({ from, to }: TimeRange): string => `${from / 1e6}s..${to / 1e6}s`;

const TIME_TERM = /^time:([^,]*)$/i;
const wordsOf = (query: string) => query.match(/(?:"[^"]*"|\S)+/g) ?? [];

/** The range of the query's last plain `time:` term. */
export function timeRangeIn(query: string): TimeRange | undefined {
  const term = wordsOf(query).findLast((word) => TIME_TERM.test(word));
  return readTimeRange(term?.toLowerCase().replace(TIME_TERM, '$1') ?? '');
}

/** The query with `range` in place of the one it had. */
export const withTimeRange = (query: string, range?: TimeRange): string =>
  [...wordsOf(query).filter((word) => !TIME_TERM.test(word)), ...(range ? [`time:${timeRangeText(range)}`] : [])].join(
    ' ',
  );
