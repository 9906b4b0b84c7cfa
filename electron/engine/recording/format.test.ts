import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newServer } from '#shared/servers/target';
import { conversation } from '../../../e2e/support/conversation';
import { openEngine, scratch } from '../../../e2e/support/engine';
import { LEGACY } from '../../../e2e/support/protocol';
import { SessionStore } from '../storage/sessions/store';
import { Recorder } from './recorder';
import { textPayload } from './records';

const KEY = `ghp_${'a1B2c3'.repeat(6)}`;

const line = (direction, message, more) => ({
  type: 'line',
  direction,
  ...textPayload(JSON.stringify({ jsonrpc: '2.0', ...message }), '\n'),
  ...more,
});

async function reopened({ log }) {
  log.recording.file.flush();
  const engine = openEngine(SessionStore.browse(log.recording.file.path));
  await engine.session.store.loaded;
  return engine;
}

test('a record names who caused it and the row that led to it, and what follows has the same origin', async () => {
  const talk = conversation(LEGACY).open();
  const shown = talk.ask('tools/call', { name: 'show' });
  talk.server(talk.response({ content: [] }));
  const caused = talk.recorder.record(
    line('out', talk.request('tools/call', { name: 'press' }), { origin: 'app', parent: shown }),
  );
  talk.notify('message', { level: 'info', data: 'pressed' });
  talk.server(talk.response({ content: [] }));
  const { rows } = await reopened(talk);
  expect(rows('origin:app').map(({ method, parent }) => [method, parent])).toEqual([
    ['tools/call', shown],
    ['notifications/message', caused],
  ]);
  expect(rows('origin:person method:tools/call').map(({ name }) => name)).toEqual(['show']);
});

test("an App's traffic is paired by itself, breaks no rule of servers, and is in no default export", async () => {
  const talk = conversation(LEGACY).open();
  const { log, vault } = talk;
  const request = talk.request('tools/call', { name: 'show' });
  talk.client(request);
  const app = new Recorder({ log, vault }, log.index.conversations[0].server, { origin: 'app', peer: 'app' });
  app.record(line('out', { id: request.id, method: 'ui/resource-teardown' }));
  app.record(line('in', { id: request.id, error: { code: 1 } }));
  talk.server(talk.response({ content: [] }));
  const { rows, api, session } = await reopened(talk);
  await session.log.findings.settled();
  expect(rows('row:>2').map(({ method, peer, state, rules }) => [method, peer, state, rules])).toEqual([
    ['tools/call', undefined, 'ok', undefined],
    ['ui/resource-teardown', 'app', 'error', undefined],
  ]);
  expect(await api.exportText('fixture', { query: '' })).not.toContain('ui/');
});

test("a model's HTTP traffic is not read as JSON-RPC", async () => {
  const talk = conversation(LEGACY).open();
  const model = new Recorder(talk, newServer({ kind: 'demo' }), { origin: 'model', peer: 'model' });
  const record = (type, direction, text) => model.record({ type, direction, exchange: 1, ...textPayload(text) });
  record('head', 'out', 'POST /v1/chat HTTP/1.1\r\n\r\n');
  record('body', 'out', '{"id":1,"method":"chat"}');
  record('head', 'in', 'HTTP/1.1 200 OK\r\n\r\n');
  const { rows } = await reopened(talk);
  expect(rows('origin:model')).toMatchObject([{ kind: 'http', method: 'POST', peer: 'model', state: 'ok' }]);
});

test('the original of a rewritten message is kept beside it, and masked like it', async () => {
  const talk = conversation(LEGACY).open();
  const row = talk.ask('tools/call', { name: 'pay' });
  const late = 'Zq8-unremarkable-41';
  const original = JSON.stringify({ jsonrpc: '2.0', ...talk.response({ key: KEY, later: late }) });
  talk.recorder.record(line('in', { id: 2, error: { code: -32603, message: 'Down' } }, { original }));
  talk.ask('tools/call', { name: 'log-in', arguments: { password: late } });
  const { api, session } = await reopened(talk);
  expect(readFileSync(talk.log.recording.file.path, 'utf8')).not.toContain(KEY);
  const { response } = api.detail(row);
  expect([response.text, response.original.text]).toEqual([
    expect.stringContaining('Down'),
    expect.stringContaining('"key":"{{secret:'),
  ]);
  session.vault.keep('password', late);
  const saved = join(scratch(), 'saved.wirelens');
  await api.saveSessionAs(saved);
  expect(readFileSync(saved, 'utf8')).toContain('"original":');
  expect(readFileSync(saved, 'utf8')).not.toContain(late);
});
