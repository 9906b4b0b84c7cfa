// Drives Wirelens in its browser host, with default settings.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { CLI, URL_LINE } from './programs.mjs';
import { hasText, newPage, pause, timeClick, timeKey, timeSince, timeTyping, untilShown } from './stopwatch.mjs';
import { connectBox, field, joinCommandLine, openTool, pane } from './support.mjs';

const GAUGE = new URL('host-gauge.mjs', import.meta.url).href;

export const CONNECT_BOX = '//*[@aria-label="Command, URL or config JSON"]';
export const LOG = '//*[@aria-label="Wire log"]';
export const LOG_COUNT = '//*[@data-testid="log-count"]';
export const LOG_PROGRESS = '//progress[@aria-label="Reading the log"]';

export const logShows = (text) => `${LOG}//*[@data-row][contains(., "${text}")]`;
export const treeShows = (name) => `//*[@role="treeitem"][@aria-label="${name}"]`;

/** `gauged` is left off where the launch itself is timed. */
export async function launchWirelens(bench, { args = [], gauged, pageOptions, until } = {}) {
  const page = await newPage(bench, pageOptions);
  const started = performance.now();
  const host = bench.scope.node([...(gauged ? ['--import', GAUGE] : []), CLI, '--browser', '--no-open', ...args], {
    stdio: ['ignore', 'pipe', 'pipe', gauged ? 'ipc' : 'ignore'],
  });
  await page.goto(await host.printed(URL_LINE), { waitUntil: 'commit' });
  const launch = await timeSince(started, page, until ?? CONNECT_BOX);
  const filterBox = page.getByRole('combobox', { name: 'Filter the log' });

  async function filter(query, shown) {
    const settled = (condition) => `${condition} and not(${LOG_PROGRESS})`;
    await filterBox.clear();
    await untilShown(page, settled(`${LOG_COUNT}[not(contains(., " of "))]`));
    const timing = await timeTyping(filterBox, query, settled(`${LOG_COUNT}[contains(., " of ")] and ${shown}`));
    return {
      ...timing,
      matched: Number(await page.getByRole('grid', { name: 'Wire log' }).getAttribute('aria-rowcount')) - 1,
    };
  }

  return {
    page,
    started,
    launch,
    filterBox,
    filter,
    async quit() {
      await page.close();
      host.child.kill();
      await host.succeeded();
    },
    async gauge(request = {}) {
      host.child.send(request);
      return (await host.unlessEnded(once(host.child, 'message')))[0];
    },
    async connect(serverArgs) {
      await connectBox(page).fill(joinCommandLine([process.execPath, ...serverArgs]));
      await pause();
      return timeKey(connectBox(page), 'Enter', treeShows('flood'));
    },
    expectTool: (name) => openTool(page, name),
    /** The clock runs until the result is shown, as for the peer. With `lastRow`, the log's tail must reach that too. */
    async call(tool, args, text, lastRow) {
      await openTool(page, tool);
      for (const [name, value] of Object.entries(args)) await field(page, name).fill(String(value));
      await pause();
      const button = pane(page, 'Tool').getByRole('button', { name: 'Call', exact: true });
      return timeClick(
        button,
        `${hasText(text, '//*[@aria-label="Result"]')} and ${lastRow ? logShows(lastRow) : 'true()'}`,
      );
    },
    async expectRows(query, count) {
      const { matched } = await filter(query, 'true()');
      assert.equal(matched, count, `The log has ${matched} of ${count} rows for "${query}".`);
    },
  };
}
