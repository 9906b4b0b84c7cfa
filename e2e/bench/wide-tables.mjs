// The rows of --wide, in the form of those in tables.mjs.
import { contract, exporting, log, mock, replay } from './probes/wide-commands.mjs';
import { openingFixture, savingExport, servingMock } from './probes/wide-operations.mjs';
import {
  httpFlood,
  manyChoices,
  manyConnections,
  manyFields,
  sseFlood,
  stderrFlood,
  stdioFlood,
} from './probes/wide-window.mjs';
import { EXPORT_FORMATS } from './support.mjs';
import { atMost } from './targets.mjs';

/** Ten times the work, and a fifth more for noise. */
const LINEAR = atMost(12);
/** A probe's limit also covers making its input. */
const LIMIT_MS = 200_000;
const HUGE_LIMIT_MS = 900_000;

/** `figures` maps the name of each figure of the probe to its row's name and work, in which # is the size. */
function growth(probeFor, size, figures, limitMs = LIMIT_MS) {
  const [large, small] = [10 * size, size].map((each) => ({ ...probeFor(each), limitMs }));
  return Object.entries(figures).map(([figure, [name, work]]) => [
    name,
    work.replace('#', size.toLocaleString('en-US')),
    LINEAR,
    [large, figure],
    [small, figure],
  ]);
}

const ON_EXCHANGES = [
  // A diagram refuses this many steps.
  ...Object.keys(EXPORT_FORMATS)
    .filter((format) => format !== 'svg' && format !== 'mermaid')
    .map((format) => [`export-${format}`, `export --format ${format}`, exporting(format)]),
  ['replay', 'replay', replay],
  ['mock', 'mock', mock],
  ['log-text', 'log', log()],
  ['log-json', 'log --json', log('--json')],
];

const onExchanges = (size, prefix = '', limitMs) =>
  ON_EXCHANGES.flatMap(([name, command, probeFor]) =>
    growth(probeFor, size, { time: [prefix + name, `\`${String(command)}\`, # exchanges`] }, limitMs),
  );

// prettier-ignore
export const wideTables = (huge) => [
  {
    title: 'Growth in the window',
    headings: ['Ten times the size', 'That size'],
    rows: [
      ...growth(stdioFlood, 10_000, { time: ['stdio', '# varied notifications on stdio'] }),
      ...growth(httpFlood, 10_000, { time: ['http', '# on Streamable HTTP'] }),
      ...growth(sseFlood, 10_000, { time: ['sse', '# on HTTP+SSE'] }),
      ...growth(stderrFlood, 10_000, { time: ['stderr', '# lines on stderr'] }),
      ...growth(manyFields, 500, { open: ['form-open', 'Open a form with # fields'], type: ['form-type', 'Type in it'] }),
      ...growth(manyChoices, 10_000, { open: ['enum-open', 'Open a form with an enum of # values'], type: ['enum-type', 'Find its last value'] }),
      ...growth(manyConnections, 20, { time: ['connections', 'Resume # HTTP connections at once'] }),
      ...growth(openingFixture, 10_000, { time: ['operation-fixture', 'Open a fixture of # exchanges'] }),
      ...growth(servingMock, 10_000, { time: ['operation-mock', 'Serve # exchanges as a mock'] }),
      ...growth(savingExport, 10_000, { time: ['operation-export', 'Export them as a fixture'] }),
    ],
  },
  {
    title: 'Growth on the command line',
    headings: ['Ten times the size', 'That size'],
    rows: [
      ...onExchanges(10_000),
      ...growth(contract, 5000, { write: ['contract-write', '`contract --update`, # tools'], compare: ['contract-compare', '`contract`, # tools'] }),
      ...(huge ? onExchanges(100_000, 'huge-', HUGE_LIMIT_MS) : []),
    ],
  },
];
