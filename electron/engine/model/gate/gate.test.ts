import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { asArguments, CLI, fromRoot, openEngine, scratch, until, wirelens } from '../../../../e2e/support/engine';
import {
  allThatLeaves,
  expectNone,
  fileWith,
  foldersHolding,
  newSecret,
  restart,
  sessionFile,
  telling,
  tellingUrl,
  told,
  WHOLE_LOG,
} from '../../../../e2e/support/leaving';
import { httpRequest, startListener } from '../../../../e2e/support/processes';
import { SessionStore } from '../../storage/sessions/store';

/** Nothing about it says that it is a secret. */
const PHRASE = 'violet-anchor-lantern';
const FIXTURE = { format: 'fixture', scope: WHOLE_LOG };
const base64 = (text) => Buffer.from(text).toString('base64');

async function expectNoneEver(secrets, engine) {
  expectNone(secrets, await allThatLeaves(engine));
  const reopened = await restart(engine);
  expectNone(secrets, await allThatLeaves(reopened));
  return reopened;
}

describe('a value that is known to be secret only later', () => {
  it('is masked in the rows before, also after a restart, and is stored nowhere new', async () => {
    const engine = openEngine();
    const server = await engine.connect(telling());
    await told(server, `Use ${PHRASE} next, or ${base64(`u:${PHRASE}`)}.`);
    await server.call('echo', JSON.stringify({ password: PHRASE }));
    await expectNoneEver([PHRASE, base64(`u:${PHRASE}`)], engine);
    expectNone(
      [PHRASE],
      await wirelens(['export', sessionFile(engine), '--format', 'fixture']).then(({ stdout }) => ({ stdout })),
    );
    expect(foldersHolding(PHRASE)).toEqual(['sessions/*.wirelens']);
  });

  it('is taken out of the file of --record', async () => {
    const file = join(scratch(), 'run.wirelens');
    await wirelens([
      'call',
      'read',
      JSON.stringify({ file: fileWith(`Use ${PHRASE}.`) }),
      '--record',
      file,
      ...asArguments(telling()),
    ]);
    expect(readFileSync(file, 'utf8')).toContain(PHRASE);
    await wirelens(['call', 'echo', JSON.stringify({ password: PHRASE }), '--resume', file, ...asArguments(telling())]);
    expect(readFileSync(file, 'utf8')).not.toContain(PHRASE);
    expect(await wirelens(['log', file, '--json'])).toMatchObject({
      stderr: '',
      stdout: expect.stringContaining('Use {{secret:password}}.'),
    });
  });

  it("is taken out of a tap's file while the tap runs, which goes on recording", async () => {
    const file = join(scratch(), 'tap.wirelens');
    const tap = await startListener([CLI, 'tap', '--listen', '0', '--record', file, await tellingUrl()]);
    onTestFinished(() => tap.stop('SIGKILL'));
    const echo = (id, args) =>
      httpRequest(
        tap.url,
        { method: 'POST' },
        JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'echo', arguments: args } }),
      );
    const holds = (text) => until(() => readFileSync(file, 'utf8').includes(text));
    await echo(1, { text: `Use ${PHRASE}.` });
    await echo(2, { password: PHRASE });
    await vi.waitFor(() => expect(readFileSync(file, 'utf8')).toContain('Use {{secret:password}}.'), 15_000);
    await echo(3, { text: 'afterwards' });
    await holds('afterwards');
    expect(readFileSync(file, 'utf8')).not.toContain(PHRASE);
  });

  it('is not confused with another of its name in the next run', async () => {
    const engine = openEngine();
    const server = await engine.connect(telling());
    await server.call('echo', JSON.stringify({ password: PHRASE }));
    const { api } = await restart(engine);
    await api.resume(server.id);
    const call = (password) =>
      api.call({
        callId: password,
        serverId: server.id,
        method: 'tools/call',
        params: JSON.stringify({ name: 'echo', arguments: { password } }),
      });
    expect((await call('another-one-7')).outcome.blocks[0].text).toBe('{"password":"{{secret:password-2}}"}');
    await expect(call('{{secret:password}}')).rejects.toThrow('its value is not known');
  });
});

it.each([
  ['a variable', async (value, secret) => ({ ...telling(), env: [{ name: 'PHRASE', value, secret }] })],
  ['an argument', async (value, secret) => ({ ...telling(value), secretArgs: secret ? [1] : [] })],
  ['a header', async (value, secret, url) => ({ kind: 'url', url, headers: [{ name: 'X-Phrase', value, secret }] })],
])('%s that is locked after connecting is masked from the first record on', async (_what, targetWith) => {
  const url = await tellingUrl();
  for (const value of [PHRASE, 'violet']) {
    const engine = openEngine();
    const server = await engine.connect(await targetWith(value, false, url));
    await server.call(value === PHRASE ? 'settings' : 'echo');
    await engine.api.saveServer({
      ...server.config,
      target: { ...server.config.target, ...(await targetWith(value, true, url)) },
    });
    await expectNoneEver([value], engine);
  }
});

it("a server's key that is typed into a note or a draft after reopening is not saved", async () => {
  const first = openEngine();
  vi.stubEnv('OTHER', 'copper-meadow-window');
  const env = [
    { name: 'API_KEY', value: PHRASE },
    { name: 'DB_PASSWORD', value: '${env:OTHER}' },
  ];
  await first.connect({ ...telling(), env });
  const engine = await restart(first);
  await engine.api.setNote(1, `It is ${PHRASE}, then copper-meadow-window.`);
  engine.api.saveWindowState(
    engine.session.store.id,
    JSON.stringify({ drafts: { a: { values: JSON.stringify({ text: PHRASE }) } } }),
  );
  await expectNoneEver([PHRASE, 'copper-meadow-window'], engine);
  expect([PHRASE, 'copper-meadow-window'].flatMap(foldersHolding)).toEqual(['secrets/*.json']);
});

it.each([PHRASE, 'violet'])(
  'a saved call does not store the answer %s to an input, and still sends it',
  async (answer) => {
    const { api, connect } = openEngine();
    const server = await connect({ ...telling(), env: [{ name: 'DB_PASSWORD', value: '${input:db}' }] });
    await api.proceed(server.id, { 'input:db': answer });
    const params = JSON.stringify({ name: 'echo', arguments: { phrase: answer } });
    await api.saveCall({ id: 'c', name: 'c', serverId: server.id, method: 'tools/call', params, created: 1 });
    expect(foldersHolding(answer)).toEqual([]);
    expect(await api.paramsOfCall('c', server.id)).toBe(params);
  },
);

it('a password is still known after thousands of other secrets', async () => {
  const server = await openEngine().connect(telling());
  await server.call('echo', JSON.stringify({ password: PHRASE }));
  await told(
    server,
    JSON.stringify(Array.from({ length: 3000 }, (_, count) => ({ access_token: `token-${count}-abcdef` }))),
  );
  expect((await told(server, `Wrong: ${PHRASE}`)).outcome.blocks[0].text).toBe('Wrong: {{secret:password}}');
});

it('the password inside a Basic header is known by itself', async () => {
  const engine = openEngine();
  const headers = [{ name: 'Authorization', value: `Basic ${base64(`ada:${PHRASE}`)}` }];
  await told(await engine.connect({ kind: 'url', url: await tellingUrl(), headers }), `ada gave ${PHRASE}`);
  await expectNoneEver([PHRASE, base64(`ada:${PHRASE}`)], engine);
});

it('a recording that an earlier release left secrets in is masked on the way out', async () => {
  const [token, setting] = [newSecret(), newSecret()];
  const released = readFileSync(fromRoot('e2e/cases/format-1.wirelens'), 'utf8');
  const lines = [
    {
      type: 'connection',
      server: {
        id: 'old',
        name: 'old',
        target: { kind: 'stdio', command: 'x', env: [{ name: 'ODD', value: setting }] },
      },
    },
    { type: 'stderr', direction: 'in', text: `using ${token} and ${setting}` },
    { type: 'stderr', direction: 'in', text: `API_TOKEN=${token}` },
  ].map((record) => `${JSON.stringify({ type: '', time: 1, connection: 99, ...record })}\n`);
  const file = join(scratch(), 'old.wirelens');
  writeFileSync(file, released + lines.join(''));
  const { api, session } = openEngine(SessionStore.browse(file));
  await session.store.loaded;
  await api.saveSessionAs(`${file}.saved`);
  const { stdout } = await wirelens(['export', file, '--format', 'mermaid']);
  expectNone([token, setting], {
    saved: readFileSync(`${file}.saved`, 'utf8'),
    stdout,
    copied: await api.redact(token),
  });
  expect(stdout).toContain('using');
});

describe('the report', () => {
  const [token, ticket] = [newSecret(), newSecret()];
  const text = `GITHUB_TOKEN=ghp_${token}\nticket ${ticket}`;

  async function reported() {
    const engine = openEngine();
    const server = await engine.connect({
      kind: 'url',
      url: await tellingUrl(),
      headers: [{ name: 'X-Api-Key', value: PHRASE }],
    });
    const { rowId } = await told(server, text);
    const { values } = await engine.api.reportSecrets(FIXTURE);
    return { engine, server, rowId, values, idOf: (state) => values.find((value) => value.state === state).id };
  }

  it('lists what each format masks and what stays doubtful, with places and no whole value', async () => {
    const { engine, rowId, values } = await reported();
    const place = { row: rowId, place: '$.result.content[0].text', count: 1 };
    expect(values).toMatchObject([
      {
        state: 'doubtful',
        excerpt: `${ticket.slice(0, 4)}…${ticket.slice(-4)}`,
        ...place,
        place: `${place.place}, line 2`,
      },
      { state: 'masked', name: 'GITHUB_TOKEN', ...place },
    ]);
    const har = await engine.api.reportSecrets({ format: 'har', scope: WHOLE_LOG });
    expect(har).toMatchObject({ sessionIds: 1, values: [{}, { name: 'X-Api-Key', place: 'header X-Api-Key' }, {}] });
    expectNone([token, ticket, PHRASE], { report: JSON.stringify(await engine.api.reportSecrets('session')) });
  });

  it('masks a chosen value everywhere, after a restart and in the next session of that server', async () => {
    const { engine, server, idOf } = await reported();
    await engine.api.chooseSecret(idOf('doubtful'), true);
    await (await expectNoneEver([ticket], engine)).service.close();
    const next = openEngine();
    await next.api.connect(server.config);
    const params = JSON.stringify({ name: 'echo', arguments: { id: ticket } });
    await next.api.call({ callId: 'a', serverId: server.id, method: 'tools/call', params });
    expect(readFileSync(sessionFile(next), 'utf8')).not.toContain(ticket);
    expect(foldersHolding(ticket)).toEqual(['sessions/*.wirelens']);
  });

  it('brings back a value that is no secret, after a restart too, until it is masked again', async () => {
    const { engine, idOf } = await reported();
    await engine.api.chooseSecret(idOf('masked'), false);
    const reopened = await restart(engine);
    const left = await allThatLeaves(reopened);
    for (const way of ['saved', 'fixture', 'har', 'vitest', 'clipboard'])
      expect(left[way], way).toContain(`ghp_${token}`);
    expect((await wirelens(['export', sessionFile(engine), '--format', 'fixture'])).stdout).toContain(`ghp_${token}`);
    const plain = (await reopened.api.reportSecrets(FIXTURE)).values.at(-1);
    expect(plain.state).toBe('plain');
    await reopened.api.chooseSecret(plain.id, true);
    await expectNoneEver([token], reopened);
    expect(foldersHolding(token)).toEqual([]);
  });

  it('is on stderr, with the same two choices', async () => {
    const run = async (...options) => {
      const file = join(scratch(), 'run.wirelens');
      const args = ['call', 'read', JSON.stringify({ file: fileWith(text) }), '--record', file, ...options];
      const { stderr } = await wirelens([...args, ...asArguments(telling())]);
      return { file, stderr, record: readFileSync(file, 'utf8') };
    };
    const first = await run();
    expect(first.stderr).toMatch(
      /Masked 1 value.*\n {2}GITHUB_TOKEN: row \d+.*\n.*Left 1 value readable.*\n {2}value \(.{4}….{4}\): row \d+/,
    );
    const chosen = await run('--mask', 'value', '--unmask', 'GITHUB_TOKEN');
    expect([token, ticket].map((value) => chosen.record.includes(value))).toEqual([true, false]);
    const exported = await wirelens([
      'export',
      first.file,
      '--format',
      'fixture',
      '--mask',
      ticket,
      '--unmask',
      'GITHUB_TOKEN',
      '--mask',
      'typo',
    ]);
    expectNone([token, ticket], { stdout: exported.stdout, stderr: exported.stderr });
    expect(exported.stdout).toContain('ticket {{secret:value}}');
    expect(exported.stderr).toMatch(/--mask number 2 matched nothing[^]*does not hold the value of GITHUB_TOKEN/);
  });
});
