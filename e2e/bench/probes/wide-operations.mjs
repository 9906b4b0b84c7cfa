// Long work in the window, which must show its progress and offer to stop.
import assert from 'node:assert/strict';
import { pause, timeClick, timeInput, untilShown } from '../stopwatch.mjs';
import { launchWirelens, LOG, LOG_PROGRESS, logShows } from '../wirelens.mjs';
import { fixtureOf, recordingOf } from './wide-commands.mjs';

const PROGRESS = '//*[progress and button[contains(., "Cancel")]]';

const operation = (time, done) => (count) => ({
  async run(bench) {
    const { page } = await launchWirelens(bench, {
      args: [await recordingOf(bench, count)],
      until: `${logShows(`«${count - 1}»`)} and not(${LOG_PROGRESS})`,
    });
    await pause();
    const showsProgress = untilShown(page, `${PROGRESS} or ${done}`).then(() => page.locator(PROGRESS).count());
    const timing = await time(page, done, () => fixtureOf(bench, count));
    assert((await showsProgress) > 0 || timing.value < 1000, 'No progress was shown.');
    bench.note('time', timing);
  },
});

export const openingFixture = operation(async (page, done, makeFixture) => {
  const fixture = await makeFixture();
  await page.keyboard.press('ControlOrMeta+Shift+H');
  return timeInput(page, 'change', () => page.getByLabel('Fixture file').setInputFiles(fixture), done);
}, '//*[@aria-label="Replay summary"]');

export const servingMock = operation(async (page, done) => {
  const row = page.locator(`${LOG}//*[@data-row]`).last();
  await row.click();
  await page.keyboard.press('ControlOrMeta+A');
  await row.click({ button: 'right' });
  return timeClick(page.getByRole('menuitem', { name: 'Serve as Mock' }), done);
}, '//*[@aria-label="Mocks"]');

export const savingExport = operation(async (page, done) => {
  await page.keyboard.press('ControlOrMeta+Shift+X');
  await untilShown(page, '//*[@data-editor="Preview"]');
  await pause();
  return timeClick(page.getByRole('button', { name: 'Save…' }), done);
}, '//text()[starts-with(., "Exported ")]');
