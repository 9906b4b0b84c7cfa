// Files that the first release wrote. e2e/cases/released/README.md says what each holds.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { EXPORT_FORMATS } from '#shared/api/exports';
import {
  asArguments,
  fromRoot,
  logOf,
  node,
  openEngine,
  scratch,
  serveHttp,
  wirelens,
} from '../../../e2e/support/engine';
import { VERSION } from '../system/version';
import { firstSession } from './service';

const sample = (path) => fromRoot(`e2e/cases/released/${path}`);
const read = (path) => readFileSync(sample(path), 'utf8');
const linesOf = (path) =>
  read(path)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

const ASKING = asArguments(node(fromRoot('e2e/servers/asking-server.mjs')));
const { id: SERVER_ID } = linesOf('window.wirelens')[1].server;

async function open(name) {
  const engine = openEngine(firstSession({ file: name && sample(`${name}.wirelens`) }));
  await engine.session.store.loaded;
  return engine;
}

/** That release told a check's or a replay's rows only by the name of their server. */
function withOrigin(row) {
  const origin = { 'check-asking': 'check', 'asking-replay': 'replay' }[row.server];
  return origin ? { ...row, server: 'asking', origin } : row;
}

describe.each(['stdio', 'http', 'window', 'stateful'])('%s.wirelens', (name) => {
  test('has every row, payload and finding', async () => {
    // That release printed no notes.
    const rows = (await logOf(sample(`${name}.wirelens`))).map(({ note: _note, ...row }) => row);
    expect(rows).toEqual(linesOf(`rows/${name}.jsonl`).map(withOrigin));
  });

  test.each(Object.keys(EXPORT_FORMATS))('exports as %s', async (format) => {
    const { api } = await open(name);
    const exported = api.exportText(format, { query: '' });
    if (['stdio', 'window'].includes(name) && ['curl', 'har'].includes(format))
      return expect(exported).rejects.toThrow('There is nothing to export.');
    const file = `exports/${name}.${format}.txt`;
    const expected = read(existsSync(sample(file)) ? file : `changed-${file}`);
    expect(await exported).toBe(expected.replace('"Wirelens","version":"0.1.0"', `"Wirelens","version":"${VERSION}"`));
  });
});

test('a note of the signal that a server had to be sent is still a finding', async () => {
  const { rows } = await open('stdio');
  expect(rows('rule:stdin-close-ignored')).toMatchObject([{ kind: 'event', method: 'note' }]);
});

test('a check and a replay get their origins, and are exported only when asked for', async () => {
  const { api, rows } = await open('window');
  expect(['check', 'replay'].map((origin) => rows(`origin:${origin}`).length)).toEqual([41, 12]);
  // The fixture was exported before either ran.
  expect(await api.exportText('fixture', { query: '' })).toBe(read('fixture.json'));
  expect(await api.exportText('vitest', { query: 'origin:check' })).toContain('wirelens/no-such-method');
});

test('the fixture replays, and the contract holds', async () => {
  expect(await wirelens(['replay', sample('fixture.json'), ...ASKING])).toMatchObject({ code: 0 });
  expect(await wirelens(['contract', sample('contract.json'), ...ASKING])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('No changes'),
  });
});

async function expectWindowSession({ api, rows, session }) {
  expect(session.state()).toMatchObject({
    session: { damagedLines: 0 },
    servers: [{ config: { id: SERVER_ID, name: 'asking' }, lists: { tools: { count: 4 } } }],
  });
  expect(rows()).toHaveLength(linesOf('rows/window.jsonl').length);
  expect(rows().filter(({ note }) => note)).toMatchObject([{ name: 'seed', note: 'The first call' }]);
  expect(JSON.parse(await api.loadWindowState())).toMatchObject({
    selection: { serverId: SERVER_ID, kind: 'tools', key: 'ask' },
    drafts: { [`${SERVER_ID}/tools/ask`]: { values: '{"kinds":["form"]}' } },
  });
}

test('a saved session has its server, note and draft', async () => expectWindowSession(await open('window')));

describe('the data folder', () => {
  beforeEach(() => cpSync(sample('data-folder'), process.env.WIRELENS_HOME, { recursive: true }));

  test('opens on its last session', async () => expectWindowSession(await open()));

  test('has its server and its call, with their secrets', async () => {
    const { api } = await open();
    const library = api.library();
    expect(library).toMatchObject({
      servers: [{ config: { id: SERVER_ID, target: { env: [{ name: 'API_TOKEN', value: '{{secret:API_TOKEN}}' }] } } }],
      calls: [{ name: 'Seed with a key', serverId: SERVER_ID }],
      problems: [],
    });
    expect(await api.revealSaved('API_TOKEN', SERVER_ID)).toBe('made-up-for-the-sample-2');
    expect(await api.paramsOfCall(library.calls[0].id)).toBe(
      '{"name":"seed","arguments":{"count":1.10,"api_key":"made-up-for-the-sample-3"}}',
    );
  });

  test('resumes its session with the saved server', async () => {
    const { api, rows } = await open();
    await api.resume(SERVER_ID);
    const params = '{"name":"seed","arguments":{}}';
    await api.call({ callId: 'call', serverId: SERVER_ID, method: 'tools/call', params });
    expect(rows('method:tools/call -origin:check -origin:replay')).toMatchObject([
      { note: 'The first call' },
      { state: 'ok' },
    ]);
  });

  test('resumes the recorded HTTP session, with no initialize and no id used twice', async () => {
    const received = [];
    const origin = await serveHttp(({ method, headers }, response, body) => {
      if (method !== 'POST') return response.writeHead(405).end();
      const message = JSON.parse(body);
      received.push({ ...message, session: headers['mcp-session-id'] });
      const answer = { jsonrpc: '2.0', id: message.id, result: { tools: [], content: [] } };
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
    });
    const file = join(scratch(), 'stateful.wirelens');
    const recorded = read('stateful.wirelens');
    writeFileSync(file, recorded.replaceAll(/http:\/\/127\.0\.0\.1:\d+/g, origin));

    expect(await wirelens(['call', 'count', `${origin}/mcp`, '--resume', file])).toMatchObject({ code: 0 });
    const session = read(`data-folder/server-sessions/${/session-[\da-f]{20}/.exec(recorded)[0]}`);
    expect(received.map(({ method }) => method)).not.toContain('initialize');
    expect(received.at(-1)).toMatchObject({ method: 'tools/call', session });
    expect(await logOf(file, 'method:tools/call')).toMatchObject([{ state: 'ok' }, { state: 'ok' }]);
    const ids = (await logOf(file, 'is:request')).map(({ message }) => message.id);
    expect(ids).toEqual([...new Set(ids)]);
  });
});
