import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseAssignment } from '#shared/servers/target';
import { asArguments, fromRoot, openEngine, scratch, wirelens } from '../../../../e2e/support/engine';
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
} from '../../../../e2e/support/leaving';

const secrets = [];
const CASES = JSON.parse(
  readFileSync(fromRoot('e2e/cases/secrets.json'), 'utf8').replaceAll(
    '{S}',
    () => secrets[secrets.push(newSecret()) - 1],
  ),
);
const { ordinary } = CASES;
const settings = { ...telling(...CASES.arguments.flat()), env: CASES.env.map(parseAssignment) };
const OVER_STDIO = ['saved', 'fixture', 'vitest', 'pytest', 'svg', 'mermaid', 'commands', 'clipboard'];

async function expectNoneLeaves(engine, ways) {
  const before = await allThatLeaves(engine);
  expect(new Set(Object.keys(before))).toEqual(new Set(ways));
  expectNone(secrets, before);
  expectNone(secrets, await allThatLeaves(await restart(engine)));
  const formats = ways.filter((way) => !['saved', 'commands', 'clipboard'].includes(way));
  const runs = await Promise.all(
    formats.map((format) => wirelens(['export', sessionFile(engine), '--format', format])),
  );
  expect(runs.map(({ code }) => code)).toEqual(formats.map(() => 0));
  expectNone(secrets, Object.fromEntries(runs.map(({ stdout, stderr }, at) => [formats[at], stdout + stderr])));
}

async function recorded(...args) {
  const file = join(scratch(), 'run.wirelens');
  const { code, stdout, stderr } = await wirelens(['call', '--record', file, ...args]);
  expect(code).toBe(0);
  return { stdout, left: { record: readFileSync(file, 'utf8'), stderr } };
}

describe('no secret leaves', () => {
  it('from settings, which the server also repeats', async () => {
    const engine = openEngine();
    // Two of the variables have one name.
    for (const env of [settings.env.slice(0, 4), settings.env.slice(4)]) {
      const { id, call } = await engine.connect({ ...settings, env }, {}, 'one');
      await call('settings');
      await engine.api.disconnect(id);
    }
    await expectNoneLeaves(engine, OVER_STDIO);
    expect(new Set(secrets.flatMap(foldersHolding))).toEqual(new Set(['secrets/*.json']));
  });

  it('from settings, through --record', async () => {
    const env = CASES.env.flatMap((assignment) => ['--env', assignment]);
    const { stdout, left } = await recorded('settings', ...env, ...asArguments(settings));
    expect(stdout).toContain(secrets[1]);
    expectNone(secrets, left);
  });

  it.each(['stdio', 'HTTP'])('from arguments and results over %s', async (transport) => {
    const engine = openEngine();
    const server = await engine.connect(transport === 'stdio' ? telling() : { kind: 'url', url: await tellingUrl() });
    for (const args of CASES.toolArguments) await server.call('echo', JSON.stringify(args));
    for (const text of CASES.resultTexts) await told(server, text);
    await expectNoneLeaves(engine, transport === 'stdio' ? OVER_STDIO : [...OVER_STDIO, 'har', 'curl']);
    expect(secrets.flatMap(foldersHolding)).toEqual([]);
  });

  it('from arguments and results, through --record', async () => {
    const calls = [
      ...CASES.toolArguments.map((args) => ['echo', JSON.stringify(args)]),
      ...CASES.resultTexts.map((text) => ['read', JSON.stringify({ file: fileWith(text) })]),
    ];
    for (const call of calls) expectNone(secrets, (await recorded(...call, ...asArguments(telling()))).left);
  });
});

describe('ordinary values stay', () => {
  const env = ordinary.envAndText.env.map(parseAssignment);
  const texts = [...ordinary.resultTexts, ordinary.envAndText.text];
  const withoutSessionIds = (text) => text.replace(/\{\{secret:session-[\w-]+\}\}/g, '');

  it.each(['stdio', 'HTTP'])('in the log and in every export over %s', async (transport) => {
    const engine = openEngine();
    const server = await engine.connect(
      transport === 'stdio' ? { ...telling(), env } : { kind: 'url', url: await tellingUrl() },
    );
    for (const args of [...ordinary.toolArguments, ...ordinary.resultTexts.map(JSON.parse)])
      await server.call('echo', JSON.stringify(args));
    for (const text of texts) await told(server, text);
    const left = [await allThatLeaves(engine), await allThatLeaves(await restart(engine))].flatMap(Object.values);
    for (const text of [readFileSync(sessionFile(engine), 'utf8'), ...left])
      expect(withoutSessionIds(text)).not.toMatch(/secret:|MCP_(?!URL|COMPARE)/);
    expect(left[1]).toContain(ordinary.envAndText.text);
  });

  it('through --record, which has nothing to report', async () => {
    const args = JSON.stringify(Object.assign({ texts }, ...ordinary.toolArguments));
    const { left } = await recorded(
      'echo',
      args,
      ...ordinary.envAndText.env.flatMap((one) => ['--env', one]),
      ...asArguments(telling()),
    );
    expect(left).toEqual({ record: expect.not.stringContaining('{{secret:'), stderr: '' });
  });

  it('so a mock tells three prices apart, and a replay needs nothing', async () => {
    const engine = openEngine();
    const server = await engine.connect(telling());
    for (const token of ['ETH-USD', 'BTC-USD', 'SOL-USD']) await server.call('echo', JSON.stringify({ token }));
    const fixture = fileWith((await allThatLeaves(engine)).fixture);
    const { url } = await engine.api.startMock({ query: '' });
    expect((await wirelens(['call', 'echo', '{"token":"SOL-USD"}', url])).stdout).toContain('SOL-USD');
    engine.api.stopMock(url);
    expect(await wirelens(['replay', fixture, ...asArguments(telling())])).toMatchObject({ code: 0, stderr: '' });
  });
});
