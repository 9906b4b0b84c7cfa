import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  asArguments,
  fromRoot,
  logOf,
  openEngine,
  scratch,
  unruly,
  until,
  wirelens,
} from '../../../e2e/support/engine';
import { startListener } from '../../../e2e/support/processes';

async function startCounter(port = '0') {
  const server = await startListener([fromRoot('e2e/servers/counter-server.mjs'), port]);
  onTestFinished(() => server.stop());
  const control = async (action) => (await fetch(new URL(`/control/${action}`, server.url), { method: 'POST' })).json();
  return { ...server, control, target: { kind: 'url', url: server.url } };
}

const said = ({ outcome }) => outcome.blocks?.[0].text ?? outcome;
const QUICK = { reconnectIntervalMs: 1 };

describe('in the window', () => {
  it('continues a session after a disconnect, with one initialize and no id used twice', async () => {
    const counter = await startCounter();
    const { connect, api } = openEngine();
    const server = await connect(counter.target);
    await server.call('count');
    await api.disconnect(server.id);
    expect(server.state()).toMatchObject({ stateful: true, resumable: true });
    await api.resume(server.id);
    expect(said(await server.call('count'))).toBe('2');
    const seen = await counter.control('state');
    expect(seen).toMatchObject({ initialize: 1, deleted: 0, ids: [...new Set(seen.ids)] });

    await api.disconnect(server.id);
    await api.endSession(server.id);
    expect([(await counter.control('state')).deleted, server.state().resumable]).toEqual([1, false]);
  });

  it('gets an event that was sent while the stream was down, exactly once', async () => {
    const counter = await startCounter();
    const { connect, api, rows } = openEngine();
    const server = await connect(counter.target, QUICK);
    const news = () => rows('method:notifications/message').map(({ preview }) => preview);
    await until(() => rows('method:GET status:200').length === 1);
    await counter.control('announce');
    await until(() => news().length === 1);
    await api.disconnect(server.id);
    await until(async () => (await counter.control('state')).streams === 0);
    await counter.control('announce');
    await api.resume(server.id);
    await until(() => news().length >= 2);
    await counter.control('cut');
    await counter.control('announce');
    await until(() => news().length >= 3);
    expect(news()).toEqual(['"news-1"', '"news-2"', '"news-3"']);
  });

  it.each(['the stream drops', 'the person disconnects'])(
    'gets the answer, and repeats no call, when %s in mid-call',
    async (event) => {
      const counter = await startCounter();
      const { connect, api, rows } = openEngine();
      const server = await connect(counter.target, QUICK);
      const running = server.call('held');
      const row = await until(() => rows('name:held').find(({ id }) => api.detail(id).eventCount > 0));
      await (event === 'the stream drops' ? counter.control('cut') : api.disconnect(server.id));
      if (event === 'the stream drops') await until(() => rows('last-event-id status:200').length > 0);
      await counter.control('release');
      await running;
      if (event !== 'the stream drops') await api.resume(server.id);
      await until(() => api.detail(row.id).row.state === 'ok');
      expect([said(await api.result(row.id)), (await counter.control('state')).calls]).toEqual(['released', 1]);
    },
  );

  it('says that the server has forgotten the session, and starts a new one only when asked', async () => {
    const counter = await startCounter();
    const { connect, api } = openEngine();
    const server = await connect(counter.target);
    await counter.control('forget');
    expect((await server.call('count')).outcome.failure.message).toBe('The server has forgotten this session.');
    expect(server.state()).toMatchObject({
      resumable: false,
      status: { state: 'failed', failure: { cause: 'session-lost' } },
    });
    expect((await counter.control('state')).initialize).toBe(1);
    await api.connect(server.config);
    expect(said(await server.call('count'))).toBe('1');
  });

  it('attaches to a pasted session id', async () => {
    const counter = await startCounter();
    const { connect, api } = openEngine();
    await (await connect(counter.target)).call('count');
    const [sessionId] = (await counter.control('state')).sessions;
    const other = await connect(counter.target);
    await api.resume(other.id, ` ${sessionId}\n`);
    expect(said(await other.call('count'))).toBe('2');
  });

  it('reconnects when a server that went away is back', async () => {
    const counter = await startCounter();
    const server = await openEngine().connect(counter.target, QUICK);
    await counter.stop();
    await until(() => server.state().status.retrying);
    const back = await startCounter(new URL(counter.url).port);
    await until(() => server.state().status.state === 'connected');
    expect([(await back.control('state')).calls, said(await server.call('count'))]).toEqual([0, '1']);
  });
});

describe('on the command line', () => {
  const text = ({ stdout }) => JSON.parse(stdout).content[0].text;

  it('ends a one-shot session, and keeps a recorded one for --resume on this machine alone', async () => {
    const { url, control } = await startCounter();
    await wirelens(['call', 'count', url]);
    expect(await control('state')).toMatchObject({ deleted: 1, sessions: [] });

    const file = join(scratch(), 'counter.wirelens');
    expect(text(await wirelens(['call', 'count', url, '--record', file]))).toBe('1');
    expect(text(await wirelens(['call', 'count', url, '--resume', file]))).toBe('2');
    expect(text(await wirelens(['call', 'count', url, '--resume', file]))).toBe('3');
    const { initialize, sessions } = await control('state');
    expect([initialize, readFileSync(file, 'utf8').includes(sessions[0])]).toEqual([2, false]);
    const ids = (await logOf(file, 'is:request')).map(({ message }) => message.id);
    expect(ids).toEqual([...new Set(ids)]);

    const elsewhere = await wirelens(['call', 'count', url, '--resume', file], {
      env: { ...process.env, WIRELENS_HOME: scratch() },
    });
    expect(elsewhere).toMatchObject({ code: 2, stderr: expect.stringContaining('the data folder does not hold it') });
    const otherServer = await wirelens(['call', 'count', (await startCounter()).url, '--resume', file]);
    expect(otherServer).toMatchObject({ code: 2, stderr: expect.stringContaining('The session belongs to') });
    await control('forget');
    expect(await wirelens(['call', 'count', url, '--resume', file])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('forgotten'),
    });
    expect(text(await wirelens(['call', 'count', url, '--resume', file]))).toBe('1');
  });

  it('says that a stdio server starts with new state', async () => {
    const file = join(scratch(), 'stdio.wirelens');
    await wirelens(['call', 'echo', '--record', file, ...asArguments(unruly())]);
    expect(await wirelens(['call', 'echo', '--resume', file, ...asArguments(unruly())])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('its state is new'),
    });
    expect(await logOf(file, 'name:echo is:ok')).toHaveLength(2);
  });
});
