// A million rows at 2x display scale.
import assert from 'node:assert/strict';
import { pause, timeInput, timeKey, untilShown } from '../stopwatch.mjs';
import { LOG, logShows } from '../wirelens.mjs';
import { MILLION, openRecording, untilIndexed } from './million.mjs';

const FRAMES = 90;

/** Runs in the page: moves the list on every frame. */
async function scroll(grid, { frames, by }) {
  const frame = () => new Promise((next) => requestAnimationFrame(() => next(performance.now())));
  const gaps = [];
  const tops = new Set();
  let last = await frame();
  while (gaps.length < frames) {
    if (by === 'wheel') grid.dispatchEvent(new WheelEvent('wheel', { deltaY: 120, cancelable: true }));
    else grid.scrollTop = (grid.scrollHeight * gaps.length) / frames;
    const now = await frame();
    gaps.push(now - last);
    last = now;
    tops.add(grid.querySelector('[data-row]')?.dataset.row);
  }
  return { gaps, views: tops.size };
}

const selected = (text) =>
  `${LOG}//*[@aria-selected="true"][contains(., "${text}")] and //*[@aria-label="Row details"][contains(., "${text}")]`;

export const scrolling = {
  async run(bench) {
    const { note } = bench;
    const app = await openRecording(bench, MILLION, { pageOptions: { deviceScaleFactor: 2 } });
    const { page } = app;
    await untilIndexed(app);
    await app.expectRows('method:notifications/message', MILLION);
    const grid = page.getByRole('grid', { name: 'Wire log' });

    for (const by of ['bar', 'wheel']) {
      await grid.evaluate((element) => element.scrollTo(0, 0));
      await pause();
      const { gaps, views } = await grid.evaluate(scroll, { frames: FRAMES, by });
      assert(views > 1, 'The list did not move.');
      const sorted = gaps.toSorted((a, b) => a - b);
      note(by, { value: sorted[Math.floor(FRAMES * 0.95)], freeze: sorted.at(-1) });
      note(`${by}Views`, { value: (100 * views) / FRAMES });
    }

    note('first', await timeKey(grid, 'Home', selected('event-1-end')));
    const middle = `event-${MILLION / 2}-end`;
    // A wheel event can count in rows.
    await grid.dispatchEvent('wheel', { deltaY: MILLION / 2 - 2, deltaMode: 1 });
    await untilShown(page, logShows(middle));
    note('middle', await timeInput(page, 'mousedown', () => page.locator(logShows(middle)).click(), selected(middle)));
    note('last', await timeKey(grid, 'End', selected(`event-${MILLION}-end`)));
  },
};
