import { readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { CLI, node, openEngine, scratch, unruly, until } from '../../../../e2e/support/engine';
import { isRunning } from '../../storage/sessions/lock';

const reported = ({ outcome }) => JSON.parse(outcome.blocks[0].text);
const methods = (rows) => rows.map(({ method, state }) => `${method} ${state}`);

describe('finding the era', () => {
  it('starts the server once, and falls back when it refuses the probe', async () => {
    const { connect, rows } = openEngine();
    const server = await connect(unruly());
    expect(server.state()).toMatchObject({
      status: { state: 'connected' },
      transport: 'stdio',
      revision: '2025-06-18',
    });
    expect(methods(rows())).toEqual([
      'start none',
      'server/discover none',
      'initialize ok',
      'notifications/initialized none',
      'ready none',
      'tools/list ok',
    ]);
  });

  it('starts it a second time only if the probe made it exit, and says so', async () => {
    const { connect, rows } = openEngine();
    expect((await connect(unruly('--probe', 'exit'))).state().status.state).toBe('connected');
    expect(rows('method:start')).toHaveLength(2);
    expect(rows('method:note')[0].preview).toContain('started once more');
  });

  it('tries initialize when the probe is ignored', async () => {
    const { connect } = openEngine();
    expect((await connect(unruly('--probe', 'ignore'))).state().revision).toBe('2025-06-18');
  });

  it('keeps the new era with an SDK server that reads nothing until initialize has been sent too', async () => {
    const late = `const demo = require('child_process').spawn(process.execPath, [process.argv[1], 'demo'], { stdio: ['pipe', 1, 2] });
      let held = ''; process.stdin.on('end', () => demo.stdin.end()).on('data', (chunk) => {
        if (held === null) demo.stdin.write(chunk); else if ((held += chunk).includes('"initialize"')) { demo.stdin.write(held); held = null; } });`;
    const server = await openEngine().connect(node('-e', late, CLI));
    expect(server.state().revision).toBe('2026-07-28');
    expect((await server.call('list_tasks')).outcome.validation).toEqual({ state: 'valid' });
  });

  it('holds a server to a pinned revision', async () => {
    const { connect, rows } = openEngine();
    expect((await connect(node(CLI, 'demo'), { protocol: '2025-03-26' })).state().revision).toBe('2025-03-26');
    expect(rows('method:discover')).toEqual([]);
    expect((await connect(unruly(), { protocol: '2025-11-25' })).state().status.failure.message).toContain(
      'answered with revision 2025-06-18',
    );
  });
});

describe('the child', () => {
  it("gets the allowlist and what was added, not the parent's token", async () => {
    vi.stubEnv('GITHUB_TOKEN', 'ghp_parent0123456789');
    const cwd = realpathSync(scratch());
    const server = await openEngine().connect({
      ...unruly('a b', '$HOME'),
      cwd,
      env: [{ name: 'MODE', value: 'dev' }],
    });
    const seen = reported(await server.call('environment'));
    expect(seen).toMatchObject({ cwd, args: ['a b', '$HOME'], env: { MODE: 'dev', PATH: process.env.PATH } });
    expect(seen.env).not.toHaveProperty('GITHUB_TOKEN');
  });

  it('inherits everything on request, and no secret reaches the recording', async () => {
    vi.stubEnv('GITHUB_TOKEN', 'ghp_parent0123456789');
    const { connect, session, api } = openEngine();
    const env = [
      { name: 'ODD', value: 'q"uo\\te/ é+123', secret: true },
      { name: 'DATABASE_URL', value: 'postgres://app:s3cr%40t-pw@db/app' },
      { name: 'DB_PASSWORD', value: 'postgres' },
    ];
    const server = await connect({ ...unruly('--api-key', 'sk-live-42424242'), inheritEnv: true, env });
    const seen = reported(await server.call('environment'));
    expect(seen.env).toMatchObject({
      GITHUB_TOKEN: '{{secret:GITHUB_TOKEN}}',
      ODD: '{{secret:ODD:json}}',
      DB_PASSWORD: '{{secret:DB_PASSWORD}}',
    });
    await api.disconnect(server.id);
    const { path } = session.log.recording.file;
    expect(readFileSync(path, 'utf8').match(/ghp_parent|s3cr|sk-live|uo\\+te|uo%5Cte/)?.[0]).toBeUndefined();
    expect(JSON.stringify(session.state())).not.toMatch(/s3cr|sk-live/);
    expect(api.reveal('GITHUB_TOKEN')).toBe('ghp_parent0123456789');
    expect([statSync(path).mode & 0o77, statSync(dirname(path)).mode & 0o77]).toEqual([0, 0]);
  });

  it.each([[[]], [['--stubborn']]])('ends with all its descendants %j', async (args) => {
    const { connect, api, rows } = openEngine();
    const server = await connect(unruly(...args), { shutdownWaitMs: 50 });
    const pids = reported(await server.call('grandchildren'));
    expect(pids.map(isRunning)).toEqual([true, true, true]);
    await api.disconnect(server.id);
    await until(() => !pids.some(isRunning));
    expect(rows('method:exit')[0].preview).toContain(args.length ? 'SIGKILL' : 'SIGTERM');
  });
});

describe('bad input', () => {
  it('names a missing command and a missing folder', async () => {
    const { connect } = openEngine();
    const missing = await connect({ kind: 'stdio', command: 'no-such-mcp-server' });
    expect(missing.state().status.failure).toMatchObject({
      message: expect.stringContaining('was not found'),
      output: expect.stringContaining(process.env.PATH),
    });
    expect((await connect({ ...unruly(), cwd: '/no/such/folder' })).state().status.failure.message).toContain(
      'working folder',
    );
  });

  it('shows stray output and invalid UTF-8 as what they are, and lives on', async () => {
    const { connect, rows, api } = openEngine();
    expect((await (await connect(unruly())).call('noisy')).outcome.type).toBe('result');
    expect(rows('is:stray').map(({ id }) => api.detail(id).message)).toMatchObject([
      { format: 'text', text: '\u001b[31mserver starting\u001b[0m' },
      { format: 'binary', text: 'bad\\xff\\xfe', bytes: 5 },
    ]);
  });

  it('reports a crash with its code and stderr, and keeps the unfinished line', async () => {
    const { connect, rows } = openEngine();
    const server = await connect(unruly());
    const { outcome } = await server.call('crash');
    expect(outcome.failure).toMatchObject({
      message: 'The server exited with code 3.',
      output: 'TypeError: tasks is undefined',
    });
    expect(server.state().status).toEqual({ state: 'failed', failure: outcome.failure });
    expect(rows('is:stray')[0].preview).toBe('{"jsonrpc":"2.0","id"');
  });

  it('lists the good tools beside malformed ones', async () => {
    const { connect, api } = openEngine();
    const entries = api.entries((await connect(unruly())).id, 'tools');
    expect(entries[0]).toEqual({ key: 'echo' });
    expect(entries.filter(({ problem }) => problem).map(({ problem }) => problem)).toEqual([
      expect.stringContaining('not an object'),
      expect.stringContaining('no inputSchema'),
    ]);
  });

  it.each([
    ['three', 3, undefined],
    ['loop', 2, 'The listing stopped: the server repeated a cursor.'],
    ['endless', 10_000, 'The listing stopped at the limit of 10,000 pages.'],
  ])('ends a listing whose pages are %s', async (pages, count, problem) => {
    expect((await openEngine().connect(unruly('--pages', pages))).state().lists.tools).toMatchObject({
      count,
      problem,
    });
  });

  it('refuses a line past 256 MB, and reads the next one', async () => {
    const server = await openEngine().connect(unruly());
    expect((await server.call('oversized')).outcome.failure.message).toContain('larger than the limit of 256 MB');
    expect((await server.call('echo')).outcome.type).toBe('result');
  });
});

describe('waiting', () => {
  const connectThenLimit = async (engine, limits) => {
    const server = await engine.connect(unruly());
    Object.assign(engine.session.server(server.id).connection.config.options, limits);
    return server;
  };

  it('times out, and tells the server', async () => {
    const engine = openEngine();
    const { answer, outcome } = await (await connectThenLimit(engine, { timeoutMs: 30 })).call('hang');
    expect([answer.state, outcome.failure.message]).toEqual([
      'timeout',
      'The request timed out: no answer came in 30 ms.',
    ]);
    expect(engine.rows('method:cancelled')).toMatchObject([{ parent: answer.id }]);
  });

  it('lets progress put off the timeout, up to the overall limit', async () => {
    const server = await connectThenLimit(openEngine(), { timeoutMs: 1000, maxTimeoutMs: 1100 });
    expect((await server.call('tick')).outcome.failure.message).toContain('overall limit of 1.1 s');
  });

  it('cancels on request', async () => {
    const { connect, api, session } = openEngine();
    const running = (await connect(unruly())).call('tick', '{}', 'mine');
    await until(() => session.state().operations[0]?.progress);
    api.cancel('mine');
    expect((await running).answer.state).toBe('cancelled');
  });
});
