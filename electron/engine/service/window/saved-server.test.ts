import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fromRoot, node, openEngine, scratch, serveProgram, until, wirelens } from '../../../../e2e/support/engine';
import { findSavedServer, savedServers } from '../../storage/library/saved-servers';
import { loadSecrets, storeSecrets } from '../../storage/library/secret-store';
import { SessionStore } from '../../storage/sessions/store';

const KEYS = { prod: 'made-up-4f9a8b7c-prod', test: 'made-up-1d2e3f4a-test' };
/** Answers each call with its stage, and the end of its key. */
const STAGED = `require('readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: [] },
    'tools/call': { content: [{ type: 'text', text: process.env.STAGE + ' ' + process.env.API_KEY.slice(-4) }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'No' } }) }));
})`;

const entry = (STAGE, API_KEY = KEYS[STAGE]) =>
  JSON.stringify({
    mcpServers: { shop: { command: process.execPath, args: ['-e', STAGED], env: { STAGE, API_KEY } } },
  });
const stateOf = ({ session }) => session.state().servers[0];
const saved = () => findSavedServer('shop');
const withOptions = (config, options) => ({ ...config, options: { ...config.options, ...options } });
const withEnv = (config, ...env) => ({ ...config, target: { ...config.target, env } });

async function call(engine, name = 'where') {
  const [serverId, params] = [stateOf(engine).config.id, JSON.stringify({ name })];
  return (await engine.api.call({ callId: 'c', serverId, method: 'tools/call', params })).outcome.blocks[0].text;
}

async function trusted(engine, answers = {}) {
  await engine.api.resume(stateOf(engine).config.id);
  await engine.api.proceed(stateOf(engine).config.id, answers);
  return call(engine);
}

async function onProd() {
  const path = join(scratch(), 'mcp.json');
  const engine = openEngine();
  const write = (...args) => (writeFileSync(path, entry(...args)), { path });
  await engine.api.importServers(write('prod'), []);
  const old = saved();
  await engine.api.connect(old);
  await engine.api.proceed(old.id, {});
  expect(await call(engine)).toBe('prod prod');
  return { engine, old, write, reimport: (...args) => openEngine().api.importServers(write(...args), []) };
}

describe('a saved server that changes', () => {
  it('is followed by a session that was closed, and reviewed again', async () => {
    const { engine, old, reimport } = await onProd();
    await engine.service.close();
    await reimport('test');
    const again = openEngine(SessionStore.open(engine.session.store.id));
    await again.api.resume(old.id);
    expect(stateOf(again).status.review.settings).toContain('STAGE=test');
    expect(await trusted(again)).toBe('test test');
  });

  it('ends the open connection when the command line imports it, and starts nothing', async () => {
    const { engine, old, write } = await onProd();
    await wirelens(['import', write('test').path]);
    await until(() => stateOf(engine).status.failure?.message.includes('have changed'));
    await engine.api.connect(old);
    expect(await trusted(engine)).toBe('test test');
  });

  it('takes no call on the old connection, even before the change is noticed', async () => {
    const { engine, old } = await onProd();
    savedServers.write(old.id, { ...savedServers.read(old.id), config: withEnv(old) });
    await expect(call(engine)).rejects.toThrow('have changed');
  });

  it('gets a new secret, in a saved call too, and never has the old one written back', async () => {
    const { engine, old, reimport } = await onProd();
    const params = (key) => JSON.stringify({ name: 'where', arguments: { key } });
    const kept = { id: 'c', name: 'c', serverId: old.id, method: 'tools/call', created: 1 };
    await engine.api.saveCall({ ...kept, params: params(KEYS.prod) });
    await reimport('prod', KEYS.test);
    await engine.api.editServer({ before: old, after: withOptions(old, { timeoutMs: 5000 }) });
    expect([await trusted(engine), await loadSecrets(old.id)]).toEqual(['prod test', { API_KEY: KEYS.test }]);
    expect(await engine.api.paramsOfCall('c', old.id)).toBe(params(KEYS.test));
  });

  it('keeps the change when settings that were open are saved, or a rule is muted', async () => {
    const { engine, old, reimport } = await onProd();
    await reimport('test');
    engine.api.muteRule(old.id, 'some-rule', true);
    await engine.api.editServer({ before: old, after: withOptions(old, { timeoutMs: 5000 }) });
    const after = withEnv(old, ...old.target.env, { name: 'DEBUG', value: '1' });
    await expect(engine.api.editServer({ before: old, after })).rejects.toThrow('also changed elsewhere');
    expect(saved().options).toMatchObject({ timeoutMs: 5000, mutedRules: ['some-rule'] });
    expect(await trusted(engine)).toBe('test test');
  });

  it('is not approved by a review of its earlier settings', async () => {
    const { engine, old, reimport } = await onProd();
    await reimport('test');
    await engine.api.resume(old.id);
    await reimport('other', KEYS.test);
    await engine.api.proceed(old.id, {});
    await engine.api.resume(old.id);
    expect(stateOf(engine).status.review.settings).toContain('STAGE=other');
  });

  it('does not run between the writing of its secrets and of its settings', async () => {
    const { old, reimport } = await onProd();
    savedServers.write(old.id, { ...savedServers.read(old.id), changing: true });
    await storeSecrets(old.id, { API_KEY: KEYS.test });
    const engine = openEngine();
    await engine.api.connect(old);
    expect(stateOf(engine).status.failure.message).toContain('not finished');
    expect(saved).toThrow('not finished');
    await reimport('test');
    expect(await trusted(engine)).toBe('test test');
  });
});

it('options of the command line alter a copy of a saved server', async () => {
  const { old } = await onProd();
  const engine = openEngine();
  await engine.session.launch(withEnv(old, ...old.target.env, { name: 'STAGE', value: 'mine' }));
  expect([await trusted(engine), saved()]).toEqual(['mine prod', old]);
});

describe("a recording with a saved server's id", () => {
  async function opened(change) {
    const { engine, old, reimport } = await onProd();
    const file = join(scratch(), 'theirs.wirelens');
    await engine.api.saveSessionAs(file);
    writeFileSync(file, change(readFileSync(file, 'utf8')));
    const theirs = openEngine(SessionStore.browse(file));
    await theirs.session.store.loaded;
    return { theirs, old, reimport };
  }

  it('is reviewed, gets none of its secrets and changes nothing of it, also after a restart', async () => {
    const { theirs, old } = await opened((text) => text.replaceAll('"prod"', '"theirs"'));
    await theirs.api.resume(old.id);
    expect(stateOf(theirs).status).toMatchObject({ review: {}, needs: [{ label: 'API_KEY' }] });
    expect(await trusted(theirs, { 'secret:API_KEY': 'made-up-9c8b7a-mine' })).toBe('theirs mine');
    theirs.api.muteRule(old.id, 'some-rule', true);
    const before = stateOf(theirs).config;
    await theirs.api.editServer({ before, after: { ...before, name: 'theirs' }, keep: true });
    await theirs.service.close();
    const again = openEngine(SessionStore.open(theirs.session.store.id));
    await again.api.resume(old.id);
    expect(stateOf(again).status.needs).toHaveLength(1);
    expect([saved(), await loadSecrets(old.id)]).toEqual([old, { API_KEY: KEYS.prod }]);
    expect(findSavedServer('theirs').id).not.toBe(old.id);
    await again.api.connect(old);
    expect(await call(again)).toBe('prod prod');
  });

  it('is that server if their settings agree', async () => {
    const { theirs, reimport } = await opened((text) => text);
    expect(await trusted(theirs)).toBe('prod prod');
    await reimport('test');
    expect(await trusted(theirs)).toBe('test test');
  });
});

it.each([true, false])('an edit that needs no new connection keeps the session (saved: %s)', async (keep) => {
  const engine = openEngine();
  const url = await serveProgram(fromRoot('e2e/servers/counter-server.mjs'));
  const { id } = await engine.connect({ kind: 'url', url, headers: [{ name: 'X-Api-Key', value: KEYS.prod }] });
  async function countAfter(change) {
    const before = stateOf(engine).config;
    await engine.api.editServer({ before, after: change(before), keep, connect: true });
    await until(() => stateOf(engine).status.state === 'connected');
    return call(engine, 'count');
  }
  expect(await call(engine, 'count')).toBe('1');
  expect(await countAfter((config) => ({ ...config, name: 'mine' }))).toBe('2');
  expect(await countAfter((config) => withOptions(config, { timeoutMs: 9000, logLevel: 'debug' }))).toBe('3');
  expect(engine.rows('method:logging/setLevel')).toHaveLength(1);
  expect(engine.session.server(id).connection.config.options.timeoutMs).toBe(9000);
  await engine.api.disconnect(id);
  expect(await countAfter((config) => ({ ...config, name: 'ours' }))).toBe('4');
  expect(await countAfter((config) => withOptions(config, { clientName: 'other' }))).toBe('1');
  const headers = [{ name: 'X-Api-Key', value: KEYS.test }];
  expect(await countAfter((config) => ({ ...config, target: { ...config.target, headers } }))).toBe('1');
  expect(stateOf(engine).config.name).toBe('ours');
});

it('a mistyped value is typed again, and the others stay', async () => {
  const engine = openEngine();
  const env = [
    { name: 'STAGE', value: '${input:stage}' },
    { name: 'API_KEY', value: '${input:key}' },
  ];
  const { id } = await engine.connect({ ...node('-e', STAGED), env });
  await engine.api.proceed(id, { 'input:stage': 'tset', 'input:key': KEYS.test });
  await engine.api.retype(id);
  expect(stateOf(engine).status.needs.map(({ earlier }) => earlier.value)).toEqual(['tset', undefined]);
  await engine.api.proceed(id, { 'input:stage': 'test' });
  expect(await call(engine)).toBe('test test');
});

describe('importing without a path', () => {
  const actionOf = async (source, beside) => (await openEngine().api.importServers(source, [], beside)).items[0].action;
  const count = () => savedServers.list().items.length;

  it.each([
    ['mcp.json', 'mcp.json', 'update'],
    [undefined, undefined, 'update'],
    ['mcp.json', undefined, 'update'],
    [undefined, 'mcp.json', 'update'],
    ['mcp.json', 'other.json', 'add'],
  ])('%s and then %s is an %s', async (first, second, action) => {
    await actionOf({ text: entry('prod'), name: first });
    expect(await actionOf({ text: entry('test'), name: second })).toBe(action);
    expect(await actionOf({ text: entry('test'), name: second })).toBe('known');
    expect(count()).toBe(action === 'add' ? 2 : 1);
  });

  it('keeps the project and the path of an earlier import, and can keep both', async () => {
    const project = scratch();
    const path = join(project, '.mcp.json');
    writeFileSync(path, entry('prod'));
    await actionOf({ path });
    expect(await actionOf({ text: entry('prod'), name: '.mcp.json' })).toBe('known');
    expect(await actionOf({ text: entry('test'), name: '.mcp.json' })).toBe('update');
    expect(saved().workspaceFolder).toBe(project);
    expect(await actionOf({ path })).toBe('update');
    expect([await actionOf({ text: entry('test') }, [0]), count()]).toEqual(['add', 2]);
  });
});
