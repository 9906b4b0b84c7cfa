import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import type { ServerConfig, TargetInput } from '#shared/servers/config';
import { describeTarget } from '#shared/servers/describe';
import { newServer, parseTarget } from '#shared/servers/target';
import { withTypedVariables } from '#shared/servers/variables';
import { scratch } from '../../../../e2e/support/engine';
import { serverFrom } from '../../../cli/server-from';
import { splitSecrets } from '../../recording/masking/config';
import { approve, prepare, reviewOf } from './prepare';

const header = (value: string, name = 'Authorization') =>
  newServer({ kind: 'url', url: 'http://localhost/mcp', headers: [{ name, value }] });
const command = (rest: Partial<Extract<TargetInput, { kind: 'stdio' }>>) =>
  newServer({ kind: 'stdio', command: 'node', ...rest });
const typed = (line: string) => withTypedVariables(newServer(parseTarget(line)));

function ready(server: ServerConfig, answers = {}) {
  const { config, secrets } = splitSecrets(server);
  const prepared = prepare(config, secrets, answers);
  if (!prepared.ready) throw new Error(`It needs ${prepared.needs.map(({ key }) => key).join()}`);
  return prepared;
}

describe('masking', () => {
  test.each([
    ['Bearer ${TOKEN}', 'Bearer ${TOKEN}', []],
    ['${env:USER}:${input:pass-word}', '${env:USER}:${input:pass-word}', []],
    ['Bearer ${TOKEN:-abc}', 'Bearer ${TOKEN:-{{secret:TOKEN}}}', ['abc']],
    ['Bearer sk-123-${SUFFIX}', 'Bearer {{secret:Authorization}}${SUFFIX}', ['sk-123-']],
  ])('%s', (value, shown, secrets) => {
    const split = splitSecrets(header(value));
    expect(split.config.target).toMatchObject({ headers: [{ value: shown }] });
    expect(Object.values(split.secrets)).toEqual(secrets);
    expect(splitSecrets(split.config, split.secrets)).toEqual(split);
  });

  test.each([
    ['postgres://${env:DB_USER}:hunter2@db/x', 'postgres://${env:DB_USER}:{{secret:password}}@db/x'],
    ['postgres://me:${env:DB_PASS}@db/x', 'postgres://me:${env:DB_PASS}@db/x'],
    ['${DB:-postgres://me:hunter2@db/x}', '${DB:-postgres://me:{{secret:password}}@db/x}'],
    ['${PORT:-3000}', '${PORT:-3000}'],
  ])('%s as an argument', (argument, shown) => {
    expect(splitSecrets(command({ args: [argument] })).config.target).toMatchObject({ args: [shown] });
  });
});

describe('a tilde', () => {
  const home = homedir();

  test.runIf(process.platform !== 'win32')('in a pasted command means what it does to bash', () => {
    const words = String.raw`~ ~/a ~/'b c' '~/d' "~" \~/e x~/f --g=~/h I=~/j K='~/l' ~.bak ~/m:/n --key-file ~/.ssh/o`;
    const printed = execFileSync('bash', ['-c', `printf '%s\\0' ${words}`], { encoding: 'utf8' });
    const server = typed(`A=~/p B='~/q' ~/bin/run ${words}`);
    const expected = { command: `${home}/bin/run`, args: printed.split('\0').slice(0, -1) };
    expect(ready(server).config.target).toMatchObject({ ...expected, env: [{ value: `${home}/p` }, { value: '~/q' }] });
    expect(ready(typed(describeTarget(server.target))).config.target).toMatchObject(expected);
    expect(ready(typed(`'~/run'`)).config.target).toMatchObject({ command: './~/run' });
  });

  test('works in every path setting, and in no other', () => {
    const folder = scratch();
    for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, folder);
    writeFileSync(join(folder, '.env'), 'A=~/a');
    const stdio: TargetInput = { kind: 'stdio', command: '~/run', args: ['~\\a.js'], cwd: '~', envFile: '~/.env' };
    expect(ready(newServer(stdio, { watchPaths: ['~/src'] })).config).toMatchObject({
      target: { command: `${folder}/run`, args: [`${folder}\\a.js`], cwd: folder, env: [{ value: '~/a' }] },
      options: { watchPaths: [`${folder}/src`] },
    });
    expect(ready(command({ cwd: '${input:dir}' }), { 'input:dir': '~/b' }).config.target).toMatchObject({
      cwd: `${folder}/b`,
    });
    expect(ready(typed('--module ~/m.js')).config.target).toMatchObject({ file: `${folder}/m.js` });
    const secured = (at: string) => ({
      network: { caFile: `${at}/ca`, certFile: `${at}/cert`, keyFile: `${at}/key`, passphrase: '~/phrase' },
      auth: { privateKey: `${at}/private` },
    });
    expect(ready(newServer({ kind: 'url', url: 'https://localhost/', ...secured('~') })).config.target).toMatchObject(
      secured(folder),
    );
  });

  test('is left as the shell gave it on the command line', () => {
    const server = serverFrom(undefined, { command: ['node', '~/a', 'B=~'] });
    expect(ready(server).config.target).toMatchObject({ args: ['~/a', 'B=~'] });
  });
});

describe('filling in', () => {
  test('every kind of variable', () => {
    vi.stubEnv('WL_SET', 'set');
    vi.stubEnv('WL_EMPTY', '');
    const value =
      '${env:WL_SET} ${WL_SET} ${WL_EMPTY:-a} ${env:WL_NONE:-b} [${WL_EMPTY}] ${input:x} ${userHome} $WL_SET';
    const { config } = ready(header(`${value} \${workspaceFolder}`, 'X-All'), {
      'input:x': 'c',
      workspaceFolder: '/w',
    });
    expect(config.target).toMatchObject({ headers: [{ value: `set set a b [] c ${homedir()} $WL_SET /w` }] });
  });

  test('a masked default is used, and a variable in a secret place is reported as secret', () => {
    expect(ready(header('Bearer ${WL_NONE:-abc}')).config.target).toMatchObject({ headers: [{ value: 'Bearer abc' }] });
    vi.stubEnv('WL_PLAIN', 'abc-123');
    expect(ready(header('Bearer ${WL_PLAIN}')).hidden).toEqual({ WL_PLAIN: 'abc-123' });
    expect(ready(header('${WL_PLAIN}', 'X-Region')).hidden).toEqual({});
  });

  test('a value is never expanded again', () => {
    vi.stubEnv('WL_OTHER', 'leaked');
    const piece = fc.constantFrom('${WL_OTHER}', '${input:y}', '{{secret:x}}', '$&', '"', '\\', '}', 'é');
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const value = pieces.join('');
        const prepared = prepare(header('${input:x}|{{secret:x}}'), { x: value }, { 'input:x': value });
        expect(prepared).toMatchObject({ config: { target: { headers: [{ value: `${value}|${value}` }] } } });
      }),
      { seed: 4 },
    );
  });

  test('what is missing is asked for once, and an answered mask joins the secrets', () => {
    const server = header('${WL_NONE} ${env:WL_NONE} {{secret:key}} ${input:region}', 'X-All');
    expect(prepare(server, {}, {})).toMatchObject({
      needs: [
        { key: 'env:WL_NONE', secret: false },
        { key: 'secret:key', secret: true },
        { key: 'input:region', secret: false },
      ],
    });
    expect(ready(server, { 'env:WL_NONE': '', 'secret:key': 'k', 'input:region': 'eu' }).secrets).toEqual({ key: 'k' });
  });

  test('a listed $NAME is a variable in env values only', () => {
    vi.stubEnv('WL_A', 'a');
    const server = command({ args: ['$WL_A'], env: [{ name: 'X', value: '$WL_A $WL_AB' }] });
    server.variables = [{ token: '$WL_A', name: 'WL_A', kind: 'env', ask: 'ifUnset' }];
    expect(ready(server).config.target).toMatchObject({ args: ['$WL_A'], env: [{ value: 'a $WL_AB' }] });
  });

  test("${NAME} is the person's own text after -- and in an inline script", () => {
    vi.stubEnv('WL_A', 'a');
    const argsOf = (server: ServerConfig) => (ready(server).config.target as { args: string[] }).args;
    expect(argsOf(command({ args: ['${WL_A}', '${env:WL_A}'] }))).toEqual(['${WL_A}', 'a']);
    expect(argsOf(typed(`sh -c 'echo \${WL_A}'`))).toEqual(['-c', 'echo ${WL_A}']);
    expect(argsOf(typed('docker run -e A=${WL_A} ${WL_NONE:-b}'))).toEqual(['run', '-e', 'A=a', 'b']);
  });

  test('an env file gives variables, yields to settings, and its secrets are reported', () => {
    const folder = scratch();
    writeFileSync(join(folder, '.env'), '\ufeffAPI_KEY="abc 123"\r\n# note\r\nexport MODE=file\r\nPORT=81\r\n');
    const server = command({ envFile: '.env', args: ['${env:PORT}'], env: [{ name: 'MODE', value: 'own' }] });
    const { config, hidden } = ready({ ...server, workspaceFolder: folder });
    expect(config.target).toMatchObject({
      args: ['81'],
      cwd: folder,
      env: [
        { name: 'API_KEY', value: 'abc 123' },
        { name: 'PORT', value: '81' },
        { name: 'MODE', value: 'own' },
      ],
    });
    expect(hidden).toEqual({ API_KEY: 'abc 123' });
    expect(() => ready(command({ envFile: join(folder, 'none') }))).toThrow(
      /env file could not be read.*does not exist/,
    );
  });
});

test('a server from a file is reviewed until that exact server is approved', () => {
  const env = [
    { name: 'KEY', value: '${env:WL_KEY}' },
    { name: 'TOKEN', value: 'abc-123' },
  ];
  const { config, secrets } = splitSecrets({ ...command({ args: ['a b.js'], env, envFile: '.env' }), fromFile: true });
  expect(reviewOf({ ...config, fromFile: false }, secrets)).toBeUndefined();
  expect(reviewOf(config, secrets)).toEqual({
    target: "node 'a b.js'",
    settings: ['KEY=${env:WL_KEY}', 'TOKEN={{secret:TOKEN}}'],
    given: ['The variable WL_KEY', 'Everything in the env file .env', 'The stored secret TOKEN'],
  });
  approve(config);
  expect(reviewOf({ ...config, name: 'renamed' }, secrets)).toBeUndefined();
  expect(reviewOf({ ...config, target: command({ args: ['other.js'] }).target }, secrets)).toBeDefined();
  expect(reviewOf({ ...config, id: 'another' }, secrets)).toBeDefined();
});
