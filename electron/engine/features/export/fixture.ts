import { fixtureLines } from '#shared/fixtures/write';
import { callsOf } from '../../model/fixture/calls';
import { fixtureOf } from '../../model/fixture/from-log';
import type { Format } from './format';

export const fixture: Format = {
  holds: ['notifications'],
  nothing: 'These rows hold no answered request. Choose one, such as a tool call.',
  select: (log, rows) => callsOf(log, rows).map(({ row }) => row),
  write: (log, selected) => fixtureLines(fixtureOf(log, selected)),
};
