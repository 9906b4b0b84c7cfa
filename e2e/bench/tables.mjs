// The rows of a default run: a name for --only, the work, the target, our figure and the other side's.
import { idle } from './probes/idle.mjs';
import { bareParse, bareRecord, bareScan, emptySession, MILLION, reopened } from './probes/million.mjs';
import { scrolling } from './probes/scrolling.mjs';
import { pipeThrough, tap } from './probes/tap.mjs';
import { big, commandLine, flood, manyTools, start } from './probes/versus.mjs';
import { atMost, faster, over, under } from './targets.mjs';

const [big5, big50] = [big(5), big(50, true)];
const million = flood(MILLION, { untilLogged: true }).ours;
const both = ({ ours, peer }, name = 'time') => [
  [ours, name],
  [peer, name],
];

// prettier-ignore
export const TABLES = [
  {
    title: 'Against the official Inspector',
    headings: ['Wirelens', 'Official Inspector'],
    rows: [
      ['launch', 'Launch to a usable page', faster(2.5), ...both(start, 'launch')],
      ['tools-3', 'Connect and show 3 tools', faster(2), ...both(start, 'connect')],
      ['tools-5000', 'Connect and show 5,000 tools', faster(5), ...both(manyTools)],
      ['echo', 'Call `echo`, show the result', faster(2.5), ...both(start, 'echo')],
      ['flood-10000', '10,000 notifications', faster(7), ...both(flood(10_000))],
      ['flood-100000', '100,000 notifications, all kept by Wirelens', faster(10), ...both(flood(100_000))],
      ['big-5', 'A 5 MB result', faster(3), ...both(big5)],
      ['big-50', 'A 50 MB result', undefined, ...both(big50)],
      ['cli', 'One call from the command line', faster(2), ...both(commandLine)],
    ],
  },
  {
    title: 'Against a baseline',
    headings: ['Wirelens', 'Baseline'],
    rows: [
      ['big-50-growth', 'A 50 MB result, against our own 5 MB', atMost(12), [big50.ours, 'time'], [big5.ours, 'time']],
      ['cli-bare', 'One call, against a script that starts the server and calls it', undefined, [commandLine.ours, 'time'], [commandLine.bare, 'time']],
      ['record', 'Record 1,000,000 notifications, against splitting, parsing and appending', atMost(2), [million, 'time'], [bareRecord, 'time']],
      ['reopen-first', 'Launch to its first rows, against a session of one call', atMost(1.1), [reopened, 'first'], [emptySession, 'first']],
      ['reopen-indexed', 'Launch to fully indexed, against parsing every line', atMost(2), [reopened, 'indexed'], [bareParse, 'time']],
      ['search', 'Search its text, against scanning the bytes', atMost(3), [reopened, 'search'], [bareScan, 'time']],
      ['tap-trips', '2,000 round trips through the tap, against a pipe-through', atMost(1.5), [tap, 'trips'], [pipeThrough, 'trips']],
      ['tap-flood', '100,000 notifications through the tap, against a pipe-through', atMost(1.5), [tap, 'flood'], [pipeThrough, 'flood']],
    ],
  },
  {
    title: 'Against fixed limits',
    headings: ['Wirelens'],
    rows: [
      ['record-memory', 'Peak memory of the engine and its host, recording a million', under(300, 'MB'), [million, 'memory']],
      ['record-heap', 'Page heap after that, without a forced collection', under(100, 'MB'), [million, 'heap']],
      ['record-stall', "Longest stall of the host's main thread in that flood", under(100), [million, 'stall']],
      ['big-50-stall', "Longest stall of the host's main thread in a 50 MB reply", under(100), [big50.ours, 'stall']],
      ['filter-method', 'Filter a million rows by method', under(100), [reopened, 'method']],
      ['filter-status', 'Filter them by status', under(100), [reopened, 'status']],
      ['search-cancel', 'Replace a running search with a filter', under(100), [reopened, 'cancel']],
      ['scroll-wheel', 'Wheel through them at 2x scale: 95th percentile frame gap', under(25), [scrolling, 'wheel']],
      ['scroll-wheel-rows', 'Frames of that which show new rows', over(90, '%'), [scrolling, 'wheelViews']],
      ['scroll-bar', 'Drag the bar from top to bottom: 95th percentile frame gap', under(25), [scrolling, 'bar']],
      ['scroll-bar-rows', 'Frames of that which show new rows', over(90, '%'), [scrolling, 'barViews']],
      ['select-first', 'Select the first row and show its details', undefined, [scrolling, 'first']],
      ['select-middle', 'Select the middle row', undefined, [scrolling, 'middle']],
      ['select-last', 'Select the last row', undefined, [scrolling, 'last']],
      ['idle-host', 'Idle CPU of the host, with three open connections', under(1, '%'), [idle, 'host']],
      ['idle-page', 'Idle CPU of the page', under(1, '%'), [idle, 'page']],
    ],
  },
];
