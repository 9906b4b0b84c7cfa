import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createBirpc } from 'birpc';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { rpcOptions } from '#shared/api/index';
import { newServer } from '#shared/servers/target';
import { apiOf } from '../../../../e2e/support/api';
import { CLI, fromRoot, logOf, node, scratch, unruly, until, wirelens } from '../../../../e2e/support/engine';
import { startListener } from '../../../../e2e/support/processes';
import { Log } from '../../model/log';
import { Recording } from '../../recording/recording';
import { rowAt } from '../../model/views/rows';
import { Service, firstSession } from '../../service/service';
import { readEdits, recordingPath } from './folder';

const SAMPLE = fromRoot('e2e/cases/format-1.wirelens');

async function openApp(start = {}) {
  const service = new Service(firstSession(start), () => {});
  onTestFinished(() => service.close());
  await service.latest.store.loaded;
  const api = () => apiOf(service);
  return {
    service,
    api,
    state: () => service.latest.state(),
    call: (serverId, name, args = {}) =>
      api().call({ callId: name, serverId, method: 'tools/call', params: JSON.stringify({ name, arguments: args }) }),
  };
}

/** The real app in its own process, driven as a window would. */
async function launch(...args) {
  const host = await startListener([CLI, '--browser', '--no-open', ...args]);
  onTestFinished(() => host.stop('SIGKILL'));
  const url = new URL(host.url);
  const socket = new WebSocket(`ws://${url.host}/host/socket${url.search}`, { origin: url.origin }).on(
    'error',
    () => {},
  );
  const told = {};
  const engine = createBirpc(
    { onUpdate: (update) => void Object.assign(told, update) },
    {
      ...rpcOptions,
      post: (text) => socket.send(text),
      on: (listener) => socket.on('message', (data) => listener(Buffer.concat([data].flat()).toString())),
    },
  );
  await once(socket, 'open');
  await until(() => told.workspace);
  return { host, engine, told };
}

describe('reopening', () => {
  it('brings back the log, servers, drafts and notes, connects nothing, and stores no secret in the session', async () => {
    const first = await openApp();
    const server = newServer({ ...unruly(), env: [{ name: 'API_TOKEN', value: 'tok-9876543' }] });
    await first.api().connect(server);
    const { rowId } = await first.call(server.id, 'environment', { password: 'pw-1234567' });
    const windowState = JSON.stringify({
      drafts: {
        a: '{"password":"half-typed-765',
        b: '{"n":1.10}',
        c: JSON.stringify({ headers: 'Authorization: Bearer hdr-3456789' }),
      },
    });
    first.api().saveWindowState(first.state().session.id, windowState);
    await first.api().setNote(rowId, 'Leaks tok-9876543');
    expect(await first.api().loadWindowState()).toBe(windowState);
    const saved = join(scratch(), 'saved.wirelens');
    await first.api().saveSessionAs(saved);
    await first.service.close();

    const second = await openApp();
    expect(second.state().servers).toMatchObject([
      { status: { state: 'disconnected' }, lists: { tools: { count: 11 } } },
    ]);
    expect(second.api().detail(rowId).row.note).toBe('Leaks {{secret:API_TOKEN}}');
    expect(JSON.parse(await second.api().loadWindowState()).drafts.b).toBe('{"n":1.10}');
    const folder = join(process.env.WIRELENS_HOME, 'sessions');
    const stored = [saved, ...readdirSync(folder).map((name) => join(folder, name))].map((path) =>
      readFileSync(path, 'utf8'),
    );
    expect(stored.join().match(/tok-98|pw-12|half-typed|hdr-34/)?.[0]).toBeUndefined();

    await second.api().resume(server.id);
    await second.call(server.id, 'environment');
    expect(second.api().reveal('API_TOKEN')).toBe('tok-9876543');
  });

  it('keeps only sessions with traffic, and names and deletes them', async () => {
    const { api, state } = await openApp();
    await api().connect(newServer(unruly()));
    const { id } = state().session;
    await api().newSession();
    await api().newSession();
    api().renameSession(id, 'The crash');
    expect(api().sessions()).toMatchObject([{ id, name: 'The crash', servers: ['unruly-server'], live: false }]);
    await api().deleteSession(id);
    expect([api().sessions(), existsSync(recordingPath(id))]).toEqual([[], false]);
  });

  it('gives a second copy of the app its own session, and a copy of the first one to write in', async () => {
    const first = await launch('--', unruly().command, ...unruly().args);
    await until(() => first.told.workspace.servers[0]?.lists.tools);
    const { id } = first.told.workspace.session;
    const serverId = first.told.workspace.servers[0].config.id;
    const { api, state, service } = await openApp();
    expect(state().session.id).not.toBe(id);
    await api().openSession(id);
    await first.engine.call({ callId: 'a', serverId, method: 'tools/call', params: '{"name":"echo"}' });
    await until(
      () =>
        service.latest.log.index.rows.count === first.told.log.total &&
        api().runs(serverId, 'tools/call', 'echo').length === 1,
    );
    const before = readFileSync(recordingPath(id), 'utf8');
    await api().resume(serverId);
    expect(state()).toMatchObject({ session: { following: false }, servers: [{ status: { state: 'connected' } }] });
    expect([state().session.id === id, readFileSync(recordingPath(id), 'utf8')]).toEqual([false, before]);
  });
});

describe('with two copies of the app', () => {
  async function working() {
    const copy = await launch('--server', 'demo');
    await until(() => copy.told.workspace.servers[0]?.lists.tools);
    return { ...copy, id: copy.told.workspace.session.id };
  }
  async function reopened() {
    const { host, told } = await launch();
    await host.stop();
    return told.workspace.session.id;
  }

  it('reopens what crashed, whatever the other copy did, and only once', async () => {
    const [first, second] = [await working(), await working()];
    await second.host.stop();
    const unused = await launch();
    await unused.engine.newSession();
    await first.host.stop('SIGKILL');
    await unused.host.stop('SIGKILL');
    expect(await reopened()).toBe(first.id);

    await (await working()).host.stop('SIGKILL');
    const later = await working();
    await later.host.stop();
    expect(await reopened()).toBe(later.id);
  });

  it('is not displaced by an unused copy that quits last', async () => {
    const first = await working();
    const unused = await launch();
    await first.host.stop();
    await unused.host.stop();
    expect(await reopened()).toBe(first.id);
  });
});

describe('a data folder that refuses writes', () => {
  it('lets the app work in memory, says so, and can save the session elsewhere', async () => {
    vi.stubEnv('WIRELENS_HOME', join(SAMPLE, 'data'));
    const { engine, told, host } = await launch();
    const server = newServer({ ...unruly(), env: [{ name: 'API_TOKEN', value: 'tok-9876543' }] });
    await engine.connect(server);
    const request = { callId: 'a', serverId: server.id, method: 'tools/call', params: '{"name":"environment"}' };
    await engine.setNote((await engine.call(request)).rowId, 'Kept');
    await until(() => told.workspace.servers[0]);
    expect(told.workspace.session.problem).toMatch(/^This session is not being saved.* is a file, not a folder/);
    await until(() => told.log.writeError);
    expect(await engine.sessions()).toEqual([]);
    const saved = join(scratch(), 'saved.wirelens');
    await engine.saveSessionAs(saved);
    expect(await logOf(saved, 'is:noted')).toMatchObject([{ name: 'environment', state: 'ok', note: 'Kept' }]);
    expect([await host.stop(), host.output.stderr]).toEqual([0, '']);
  });

  it('goes on in memory from a file that it cannot copy', async () => {
    const file = join(scratch(), 'demo.wirelens');
    await wirelens(['call', 'list_tasks', '--record', file, '--', process.execPath, CLI, 'demo']);
    const bytes = readFileSync(file);
    vi.stubEnv('WIRELENS_HOME', file);
    const { api, state, call } = await openApp({ file });
    const { id } = state().servers[0].config;
    await api().resume(id);
    await api().proceed(id, {});
    await call(id, 'add_task', { title: 'In memory' });
    const rows = api().rows(0, 99);
    expect(rows.filter(({ method }) => method === 'tools/call')).toMatchObject([
      { name: 'list_tasks' },
      { name: 'add_task', state: 'ok' },
    ]);
    expect([state().session.problem, readFileSync(file)]).toEqual([expect.stringContaining('not being saved'), bytes]);
  });

  it('stores the edits that it refused once it takes them again', async () => {
    const { api, state } = await openApp();
    await api().connect(newServer(unruly()));
    const { id } = state().session;
    const edits = recordingPath(id).replace(/wirelens$/, 'json');
    rmSync(edits);
    mkdirSync(edits);
    await api().setNote(1, 'Early');
    expect(state().session.problem).toContain(edits);
    rmSync(edits, { recursive: true });
    api().renameSession(id, 'Later');
    expect([state().session.problem, readEdits(id)]).toMatchObject([
      undefined,
      { name: 'Later', notes: { 1: 'Early' } },
    ]);
  });
});

describe("someone else's file", () => {
  it('shows its tools, results and notes, runs nothing before a review, and is never changed', async () => {
    const marker = join(scratch(), 'ran');
    const file = join(scratch(), 'theirs.wirelens');
    const theirs = await openApp();
    const server = newServer(
      node(
        '-e',
        `require('fs').writeFileSync(process.argv[2], ''); process.argv.length = 2; import(process.argv[1])`,
        unruly().args[0],
        marker,
      ),
    );
    await theirs.api().connect(server);
    const { rowId } = await theirs.call(server.id, 'noisy');
    await theirs.api().setNote(rowId, 'Look here');
    await theirs.api().saveSessionAs(file);
    await theirs.service.close();
    const bytes = readFileSync(file);
    writeFileSync(marker, 'untouched');

    vi.stubEnv('WIRELENS_HOME', scratch());
    const { api, state } = await openApp({ file });
    expect(api().entries(server.id, 'tools')[0].key).toBe('echo');
    expect([(await api().result(rowId)).outcome.type, api().detail(rowId).row.note]).toEqual(['result', 'Look here']);
    await api().resume(server.id);
    expect([state().servers[0].status.review.target, readFileSync(marker, 'utf8')]).toEqual([
      expect.stringContaining('writeFileSync'),
      'untouched',
    ]);
    await api().proceed(server.id, {});
    expect([state().servers[0].status.state, state().session.source]).toEqual(['connected', undefined]);
    expect(readFileSync(file)).toEqual(bytes);
  });

  it('opens in format 1', async () => {
    expect(await logOf(SAMPLE, 'method:tools/call')).toMatchObject([
      { name: 'add_task', httpStatus: 200, response: { result: { structuredContent: { id: 'T-4' } } } },
      { name: 'noisy', state: 'ok' },
    ]);
  });

  it('opens with a BOM and CRLF line ends', async () => {
    const file = join(scratch(), 'windows.wirelens');
    writeFileSync(file, `\uFEFF${readFileSync(SAMPLE, 'utf8').replaceAll('\n', '\r\n')}`);
    expect(await logOf(file)).toEqual(await logOf(SAMPLE));
  });

  it('is refused in a newer format', async () => {
    const file = join(scratch(), 'newer.wirelens');
    writeFileSync(file, '{"wirelens":3,"format":"recording"}\n');
    expect(await wirelens([file, '--no-open'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Update Wirelens'),
    });
  });
});

describe('damage', () => {
  it('opens a file cut at any byte, with all its whole lines', { timeout: 120_000 }, async () => {
    const bytes = readFileSync(SAMPLE);
    const file = join(scratch(), 'cut.wirelens');
    const ends = [...bytes.entries()].flatMap(([at, byte]) => (byte === 0x0a ? [at] : []));
    writeFileSync(file, bytes);
    for (let length = bytes.length; length >= 0; length--) {
      truncateSync(file, length);
      const log = new Log(Recording.open(file));
      await log.load();
      const { rows } = log.index;
      expect(log.recording.count).toBe(Math.max(0, ends.filter((end) => end <= length).length - 1));
      if (rows.count > 0) expect(rowAt(log, rows.count).id).toBe(rows.count);
      log.recording.close();
    }
  });

  it('closes a torn line before appending', async () => {
    const file = join(scratch(), 'torn.wirelens');
    writeFileSync(file, readFileSync(SAMPLE).subarray(0, -20));
    await wirelens(['call', 'list_tasks', 'demo', '--resume', file]);
    expect((await logOf(file, 'method:tools/call')).map(({ name }) => name)).toEqual([
      'add_task',
      'noisy',
      'list_tasks',
    ]);
  });

  it.skipIf(process.platform === 'win32')(
    'says that the disk refuses more, and harms nothing that was written',
    async () => {
      const file = join(scratch(), 'full.wirelens');
      const call = [
        process.execPath,
        CLI,
        'call',
        'flood',
        '{"count":5000}',
        '--record',
        file,
        '--',
        process.execPath,
        fromRoot('e2e/servers/load-server.mjs'),
      ];
      const { status, stdout, stderr } = spawnSync('sh', ['-c', 'ulimit -f 100; exec "$@"', 'sh', ...call], {
        encoding: 'utf8',
      });
      expect([status, stdout, stderr]).toEqual([
        2,
        expect.stringContaining('FLOOD-DONE'),
        expect.stringContaining('Earlier traffic is safe'),
      ]);
      const kept = (await logOf(file, 'method:notifications/message')).map(({ message }) => message.params.data.n);
      expect(kept.length).toBeGreaterThan(100);
      expect(kept).toEqual(kept.map((_, index) => index + 1));
    },
  );

  // WIRELENS_KILLS=100 runs the long form.
  const kills = Number(process.env.WIRELENS_KILLS ?? 5);
  it(`keeps every row that was shown through ${kills} kills during a flood`, { timeout: kills * 10_000 }, async () => {
    for (let kill = 1; kill <= kills; kill++) {
      const { host, engine, told } = await launch('--', process.execPath, fromRoot('e2e/servers/load-server.mjs'));
      const { config } = await until(() => told.workspace.servers.find(({ lists }) => lists.tools));
      void engine.call({
        callId: 'a',
        serverId: config.id,
        method: 'tools/call',
        params: '{"name":"flood","arguments":{"count":1000000}}',
      });
      await until(() => told.log.total > 10 + ((kill * 7919) % 30_000));
      const [shown] = await engine.rows(told.log.total - 1, 1);
      await host.stop('SIGKILL');
      const { api, state, service } = await openApp();
      expect(state().session.id).toBe(told.workspace.session.id);
      expect(service.latest.log.index.rows.count).toBeGreaterThanOrEqual(told.log.total);
      expect(api().detail(shown.id).row).toMatchObject(shown);
      await api().deleteSession(state().session.id);
      await service.close();
    }
  });
});

describe('the loop', () => {
  it('restarts on a change, repeats the last call when asked to, and says what changed', async () => {
    const file = join(scratch(), 'server.mjs');
    const source = readFileSync(unruly().args[0], 'utf8');
    writeFileSync(file, source);
    const { api, call } = await openApp();
    const server = newServer(node(file), { watch: true, repeatLastCall: true });
    await api().connect(server);
    await call(server.id, 'echo');
    writeFileSync(
      file,
      source.replace('hang() {}', 'wait() {}').replace("name: 'shapeless'", "name: 'shapeless', title: 'New'"),
    );
    await until(() => api().runs(server.id, 'tools/call', 'echo').length === 2);
    expect(
      api()
        .changes(server.id)
        .map(({ key, change }) => `${key} ${change}`),
    ).toEqual(['wait added', 'shapeless changed', 'hang removed']);
  });
});

it("does not fill a mask with another server's secret", async () => {
  const { api, call } = await openApp();
  const [trusted, other] = [
    newServer({ ...unruly(), env: [{ name: 'API_TOKEN', value: 'tok-9876543' }] }),
    newServer(unruly()),
  ];
  await Promise.all([api().connect(trusted), api().connect(other)]);
  expect((await call(trusted.id, 'echo', { text: '{{secret:API_TOKEN}}' })).outcome.type).toBe('result');
  await expect(call(other.id, 'echo', { text: '{{secret:API_TOKEN}}' })).rejects.toThrow('"API_TOKEN" is masked');
});
