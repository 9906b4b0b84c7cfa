// A session of a million notifications, and the bare scripts that it is compared with.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, here, LOAD_SERVER, overStdio, timeCommand } from '../programs.mjs';
import { pause, timeSince, timeTyping, untilShown } from '../stopwatch.mjs';
import { launchWirelens, LOG, LOG_COUNT, LOG_PROGRESS, logShows } from '../wirelens.mjs';

export const MILLION = 1_000_000;
const NEEDLE = 'event-777777-end';
const ANY_ROW = `${LOG}//*[@data-row]`;
const ALL_ROWS = `${logShows(`event-${MILLION}-end`)} and not(${LOG_PROGRESS})`;

const recordingOf = ({ scope, input }, count) =>
  input(`flood-${count}.wirelens`, (file) =>
    timeCommand(scope, [CLI, 'call', 'flood', JSON.stringify({ count }), '--record', file, ...overStdio(LOAD_SERVER)]),
  );

export const openRecording = async (bench, count, options) =>
  launchWirelens(bench, { args: [await recordingOf(bench, count)], until: ANY_ROW, ...options });

export async function untilIndexed({ page, started }) {
  const counted = `${LOG_COUNT}[number(translate(., ", rows", "")) > ${MILLION}] and not(${LOG_PROGRESS})`;
  return timeSince(started, page, counted);
}

export const emptySession = { run: async (bench) => bench.note('first', (await openRecording(bench, 0)).launch) };

export const reopened = {
  async run(bench) {
    const { note } = bench;
    const app = await openRecording(bench, MILLION);
    note('first', app.launch);
    const showsProgress = untilShown(app.page, `${LOG_PROGRESS} or ${ALL_ROWS}`).then(() =>
      app.page.locator(LOG_PROGRESS).count(),
    );
    const [indexed, progressBars] = await Promise.all([untilIndexed(app), showsProgress]);
    assert(progressBars > 0 || indexed.value - app.launch.value < 1000, 'No progress was shown.');
    note('indexed', indexed);
    await pause();

    const byMethod = await app.filter(
      'method:notifications/message',
      `not(${logShows('tools/call')}) and ${logShows('event-')}`,
    );
    assert.equal(byMethod.matched, MILLION);
    note('method', byMethod);
    note('status', await app.filter('status:ok', `${logShows('tools/call')} and not(${logShows('event-')})`));
    const search = await app.filter(NEEDLE, logShows(NEEDLE));
    assert.equal(search.matched, 1);
    note('search', search);

    await app.filterBox.fill('text-that-is-nowhere');
    note(
      'cancel',
      await timeTyping(
        app.filterBox,
        'method:tools/call',
        `${logShows('tools/call')} and count(${ANY_ROW}) = 1 and not(${LOG_PROGRESS})`,
      ),
    );
  },
};

function bare(script, args, expected) {
  return {
    async run(bench) {
      const { value, output } = await timeCommand(bench.scope, [here(`bare/${script}.mjs`), ...(await args(bench))]);
      const { ms = value, count } = JSON.parse(readFileSync(output, 'utf8'));
      assert.equal(count, expected);
      bench.note('time', { value: ms });
    },
  };
}

export const bareRecord = bare(
  'record',
  ({ scope }) => [LOAD_SERVER, String(MILLION), join(scope.folder, 'lines')],
  MILLION,
);
export const bareParse = bare('parse', async (bench) => [await recordingOf(bench, MILLION)], MILLION);
export const bareScan = bare('scan', async (bench) => [await recordingOf(bench, MILLION), NEEDLE], 1);
