import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { node, openEngine, scratch, unruly, until } from '../../../../e2e/support/engine';

const SOURCE = readFileSync(unruly().args[0], 'utf8');
const withTools = (...names) => SOURCE.replace('hang() {}', [...names, 'hang'].map((name) => `${name}() {}`).join());

async function watched({ built = true, target = {}, options = {} } = {}) {
  const dist = join(scratch(), 'dist');
  const file = join(dist, 'server', 'index.mjs');
  function build(text) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  if (built) build(SOURCE);
  const { api, connect, session } = openEngine();
  const server = await connect({ ...node(file), cwd: dirname(dist), ...target }, { watch: true, ...options });
  return {
    api,
    id: server.id,
    build,
    clean: () => rmSync(dist, { recursive: true }),
    fails: () => until(() => server.state().status.state === 'failed'),
    offers: (name) => until(() => api.entries(server.id, 'tools').some(({ key }) => key === name)),
    // The server's nameless tool is known by its position.
    marks: () =>
      api
        .changes(server.id)
        .filter(({ key }) => !key.includes('#'))
        .map(({ key, change }) => `${key} ${change}`),
    listings: () => session.log.index.conversations.filter(({ lists }) => lists.tools).length,
  };
}

it.each([
  ['what the command names', { target: { cwd: undefined } }],
  ['a given path', { options: { watchPaths: ['dist'] } }],
])('goes on watching %s through slow and quick clean builds', async (_, settings) => {
  const { build, clean, fails, offers } = await watched(settings);
  clean();
  await fails();
  build(withTools('slow'));
  await offers('slow');
  clean();
  build(withTools('quick'));
  await offers('quick');
  build(withTools('edited'));
  await offers('edited');
});

it('starts a server that was not built yet', async () => {
  const { build, offers } = await watched({ built: false, target: { cwd: undefined } });
  build(withTools('first'));
  await offers('first');
});

it('keeps typed values through a syntax error, and the marks until they are dismissed', async () => {
  const target = { env: [{ name: 'REGION', value: '${input:region}' }] };
  const { api, id, build, fails, offers, marks, listings } = await watched({ target });
  await api.proceed(id, { 'input:region': 'west' });
  build('not (valid');
  await fails();
  build(withTools('one'));
  await offers('one');
  const before = listings();
  build(`${withTools('one')}\n// Saved again.`);
  await until(() => listings() > before);
  expect(marks()).toEqual(['one added']);
  build(withTools('one', 'two'));
  await offers('two');
  expect(marks()).toEqual(['one added', 'two added']);
  api.dismissChanges(id);
  expect(marks()).toEqual([]);
  build(withTools('two', 'three'));
  await offers('three');
  expect(marks()).toEqual(['three added', 'one removed']);
});
