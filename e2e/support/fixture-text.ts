import { fixtureLines } from '#shared/fixtures/write';

export const writeFixture = (fixture) => `${[...fixtureLines(fixture)].join('\n')}\n`;
