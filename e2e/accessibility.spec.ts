import { AxeBuilder } from '@axe-core/playwright';
import { WALKS } from './states';
import { expect, test } from './support';

for (const [name, walk] of Object.entries(WALKS)) {
  test(`axe finds nothing in either theme: ${name}`, async ({ app, servers }) => {
    test.slow();
    await walk({ app, servers }, async (state) => {
      // An editor's stand-in lasts only until Monaco has loaded.
      await expect(app.page.locator('[data-editor] > pre')).toHaveCount(0);
      for (const colorScheme of ['light', 'dark'] as const) {
        await app.page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
        // The window has no frames, and the legacy mode needs no second page, which Electron cannot open.
        const { violations } = await new AxeBuilder({ page: app.page }).setLegacyMode().analyze();
        const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
        expect.soft(found, `${state}, ${colorScheme}`).toEqual([]);
      }
    });
  });
}
