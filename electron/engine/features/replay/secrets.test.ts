import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { quoteWord } from '#shared/servers/command-line';
import { asArguments, CLI, logOf, node, openEngine, scratch, until, wirelens } from '../../../../e2e/support/engine';
import { PLACES, recordIssuer, serveIssuer } from '../../../../e2e/support/issuer';
import { scripted } from '../../../../e2e/support/protocol';
import { answering, call, expectClean, read, saved } from '../../../../e2e/support/replay';

const CALLS = { query: 'method:tools/call' };
const EVERYWHERE = [...Object.keys(PLACES), 'question'];
const fixtureOf = async (...places) => (await recordIssuer(places)).api.exportText('fixture', CALLS);
/** The part of a token that no encoding changes. */
const core = (token) => /\w+/.exec(token)[0];

function sending(args, result = {}) {
  const exchange = call('use', result);
  exchange.request.body.params.arguments = args;
  return exchange;
}

async function sentTo(file, ...target) {
  const record = join(scratch(), 'replay.wirelens');
  await expectClean(file, '--record', record, ...target);
  return (await logOf(record, 'name:use')).map(({ message }) => message.params.arguments);
}

describe('a token that the server issues', () => {
  test('is carried from any place into bodies and headers, and is in no row of the recording', async () => {
    const file = saved(await fixtureOf(...EVERYWHERE));
    const { url, issued, used } = await serveIssuer();
    const record = join(scratch(), 'replay.wirelens');
    expect((await wirelens(['replay', file, url, '--record', record])).code).toBe(0);
    expect([...new Set(used)]).toEqual(issued);
    expect(issued).toHaveLength(EVERYWHERE.length);
    for (const token of issued) expect(read(record)).not.toContain(core(token));
    await expectClean(file, ...asArguments(node(CLI, 'mock', file)));
  });

  test('is masked in the row of a batch that brings it', async () => {
    const token = 'plain-words-4-you';
    const ask = (id, method) => ({ jsonrpc: '2.0', id, method });
    const answer = (id, result) => ({ jsonrpc: '2.0', id, result });
    const mask = '{{secret:ticket}}';
    const batch = {
      request: { body: [ask(1, 'ping'), ask(2, 'login')] },
      response: { body: [answer(2, { ticket: mask }), answer(1, {})] },
    };
    const file = saved({ wirelens: 1, revision: '2025-03-26', exchanges: [batch, sending({ ticket: mask })] });
    const replies = { ping: ['{}'], login: [JSON.stringify({ ticket: token })], 'tools/call': ['{}'] };
    // A file is masked again at the end, so only a session shows what was recorded at first.
    const { api, connect, session } = openEngine();
    const server = await connect(scripted('2025-03-26', replies));
    await api.openFixture(file);
    await api.replay(server.id);
    expect(api.replayState().counts.passed).toBe(2);
    const traffic = read(session.log.recording.file.path)
      .split('\n')
      .filter((line) => line.includes('"type":"line"'));
    expect([traffic.join().includes(token), traffic.filter((line) => line.includes(mask)).length]).toEqual([false, 2]);
  });

  test('wins over the recorded one in the window, and keeps its name when an answer is accepted', async () => {
    let greeting = 'Hello';
    const { api, server, issued, used, session } = await recordIssuer(['prose'], {
      greet: (token) => `${greeting}, ${token}`,
    });
    const file = saved(await api.exportText('fixture', CALLS));
    const before = read(file);
    greeting = 'Welcome';
    await api.openFixture(file);
    await api.replay(server.id);
    expect([used, api.replayState().counts]).toEqual([issued, expect.objectContaining({ passed: 1, differs: 1 })]);
    expect(JSON.stringify(api.verdictDetail(1)) + read(session.log.recording.file.path)).not.toContain(core(issued[1]));
    api.acceptAnswer(1);
    await api.saveFixture(file);
    expect(read(file)).toBe(before.replace('Hello', 'Welcome'));
  });

  test.each([undefined, () => '482913'])('is found in changed prose, and masked in all output: %#', async (mint) => {
    const file = saved(await fixtureOf('prose'));
    const login = (token) => ({ content: [{ type: 'text', text: `At 12:03: Your ticket is ${token}. Bye.` }] });
    const { url, issued, used } = await serveIssuer({ mint, login });
    const [junit, record] = ['junit.xml', 'replay.wirelens'].map((name) => join(scratch(), name));
    const first = await wirelens(['replay', file, url, '--junit', junit, '--record', record]);
    expect(first.stdout).toContain('1 passed, 1 differed');
    const second = await wirelens(['replay', file, url, '--update']);
    expect(used).toEqual(issued);
    expect(read(file)).toMatch(/At 12:03: Your ticket is \{\{secret:\w+\}\}\. Bye\./);
    const all = [first.stdout, second.stdout, read(junit), read(record), read(file)].join();
    for (const token of issued) expect(all).not.toMatch(new RegExp(`\\b${core(token)}`));
    await expectClean(file, url);
  });

  test('that is a key stays a mask when a value under it is updated', async () => {
    const file = saved(await fixtureOf('key'));
    const before = read(file);
    const login = (token) => ({ ...PLACES.key(token), structuredContent: { [token]: 'bob', count: 1 } });
    await wirelens(['replay', file, (await serveIssuer({ login })).url, '--update']);
    expect(read(file)).toBe(before.replace('"ada"', '"bob"'));
  });

  test('must be the same where it comes again', async () => {
    const { url } = await serveIssuer({ greet: () => 'Hello, holder of another!' });
    const { code, stdout } = await wirelens(['replay', saved(await fixtureOf('json')), url]);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/✓ 1.*✗ 2.*another/s)]);
  });

  test.each([{ content: [] }, { content: [{ type: 'text', text: 'Denied.' }], isError: true }])(
    'is missed at the exchange that needs it: %j',
    async (result) => {
      const { url, used } = await serveIssuer({ login: () => result });
      const { code, stdout } = await wirelens(['replay', saved(await fixtureOf('whole')), url]);
      expect([code, used]).toEqual([2, []]);
      expect(stdout).toMatch(
        /✗ 2 tools\/call use\n +It needs \{\{secret:\w+\}\}, which the server issued in exchange 1/,
      );
    },
  );

  test("may come in the opening, or in a 2025 server's request", async () => {
    const question = (code) => ({ jsonrpc: '2.0', id: 1, method: 'elicitation/create', params: { message: code } });
    const opening = (code) => ({ protocolVersion: '2025-11-25', capabilities: {}, instructions: `Send ${code}` });
    const params = { protocolVersion: '2025-11-25', capabilities: { elicitation: {} } };
    const during = [
      { from: 'server', body: question('{{secret:b}}') },
      { from: 'client', body: { jsonrpc: '2.0', id: 1, result: { action: 'decline' } } },
    ];
    const file = saved([
      { request: { body: { method: 'initialize', params } }, response: { body: { result: opening('{{secret:a}}') } } },
      call('ask', {}, { during }),
      sending({ both: '{{secret:a}} {{secret:b}}' }),
    ]);
    const target = answering({
      initialize: [JSON.stringify(opening('x'))],
      'tools/call': [{ result: '{}', before: [question('y')] }, '{}'],
    });
    // Values this short are not masked, so the recording shows what was sent.
    expect(await sentTo(file, ...target)).toEqual([{ both: 'x y' }]);
  });

  test('that was a number is sent as one', async () => {
    const file = saved([call('a', { n: '{{secret:pin.number}}' }), sending({ n: '{{secret:pin.number}}' })]);
    expect(await sentTo(file, ...answering({ 'tools/call': ['{"n":42}', '{}'] }))).toEqual([{ n: 42 }]);
  });

  test('does not lend its name to another secret on --update', async () => {
    const file = saved([
      call('a', {}),
      call('b', { t: '{{secret:access_token}}' }),
      sending({ t: '{{secret:access_token}}' }),
    ]);
    const target = answering({
      'tools/call': ['{"access_token":"Zk81hQw7Lp02Xv93"}', '{"t":"Rr55tYu8Nm14Bc67"}', '{}'],
    });
    await wirelens(['replay', file, '--update', ...target]);
    expect(JSON.parse(read(file))[0].response.body.result).toEqual({ access_token: '{{secret:other-access_token}}' });
  });
});

describe('a secret that the client sends first', () => {
  const file = () => saved(sending({ password: '{{secret:password}}' }, { seen: '{{secret:password}}' }));
  const SECRET = 'right-4f9a71c2';
  const target = answering({ 'tools/call': [`{"seen":"${SECRET.replace('r', '\\u0072')}"}`] });

  test('is asked for in the window, again after a wrong one, and is never stored', async () => {
    const { api, connect, rows, session } = openEngine();
    const { id } = await connect(node(...target.slice(2)));
    await api.openFixture(file());
    const asking = { serverId: id, asked: [{ name: 'password', index: 0 }], waiting: true };
    await api.replay(id);
    expect([api.replayState().secrets, api.replayState().failure, rows('name:use')]).toEqual([asking, undefined, []]);
    await api.replay(id, [['password', 'wrong-8b7c6d5e']]);
    expect(api.replayState()).toMatchObject({ counts: { differs: 1 }, secrets: { waiting: false } });
    await api.replay(id);
    expect(api.replayState().secrets).toEqual(asking);
    await api.replay(id, [['password', SECRET]]);
    expect(api.replayState().counts.passed).toBe(1);
    expect(read(session.log.recording.file.path)).not.toContain('wrong-8b7c6d5e');
  });

  test.runIf(process.platform === 'linux')('is asked for in a terminal', async () => {
    const command = [process.execPath, CLI, 'replay', file(), ...target].map(quoteWord).join(' ');
    const terminal = spawn('script', ['-qec', command, '/dev/null']);
    onTestFinished(() => void terminal.kill());
    const closed = once(terminal, 'close');
    let output = '';
    terminal.stdout.on('data', (chunk) => (output += chunk));
    await until(() => output.includes('Exchange 1 sends {{secret:password}}. Its value: '));
    terminal.stdin.write(`${SECRET}\r`);
    expect([(await closed)[0], output]).toEqual([0, expect.stringContaining('1 passed')]);
  });
});

test('a fixture that was masked by other rules still passes, and shows a real change', async () => {
  const exchange = (verb) =>
    sending({ in: '{{secret:REGION}}' }, { text: `${verb} in {{secret:ZONE}}`, '{{secret:K}}': 1 });
  const target = ['--env', 'REGION=eu', ...answering({ 'tools/call': ['{"text":"Runs in us-east-1","k":1}'] })];
  expect(await sentTo(saved(exchange('Runs')), ...target)).toEqual([{ in: 'eu' }]);
  expect((await wirelens(['replay', saved(exchange('Sleeps')), ...target])).code).toBe(1);
});
