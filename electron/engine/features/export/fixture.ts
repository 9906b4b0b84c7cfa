import { fixtureLines } from '#shared/fixtures/write';
import { callsOf } from '../../model/fixture/calls';
import { fixtureOf } from '../../model/fixture/from-log';
import type { Format } from './format';

export const fixture: Format = {
  holds: [],
  nothing: 'These rows hold no answered request. Choose one, such as a tool call.',
  select: (recording, rows) => callsOf(recording, rows).map(([first]) => first),
  write: (recording, selected) => fixtureLines(fixtureOf(recording, selected)),
};
