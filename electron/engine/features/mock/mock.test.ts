import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { finish } from '#shared/work';
import { META } from '#shared/wire/revisions';
import { Mock } from './mock';

const exchange = (method, params, result) => ({
  request: { body: `{"jsonrpc":"2.0","id":1,"method":"${method}","params":${params}}` },
  during: [],
  response: { body: `{"jsonrpc":"2.0","id":1,"result":${result}}` },
});
const call = (args, result, name = 't') => exchange('tools/call', `{"name":"${name}","arguments":${args}}`, result);

function mockOf(exchanges, revision = '2025-11-25') {
  const mock = finish(Mock.of({ revision, exchanges }, exchanges.length));
  const send = async (text) => (await mock.receive(text, { send() {}, signal: new AbortController().signal }))?.body;
  const ask = async (method, params = '{}') =>
    JSON.parse(await send(`{"jsonrpc":"2.0","id":7,"method":"${method}","params":${params}}`));
  return { send, ask, call: (args, name = 't') => ask('tools/call', `{"arguments":${args},"name":"${name}"}`) };
}

describe('matching', () => {
  it('ignores _meta and key order, and keeps every digit', async () => {
    const { send } = mockOf([
      call('{"a":9007199254740992,"b":1}', '{}'),
      call('{"a":9007199254740993,"b":1}', '{"n":1.10}'),
    ]);
    const params = '{"_meta":{"x":1},"arguments":{"b":1.0,"a":9007199254740993},"name":"t"}';
    expect(await send(`{"id":9007199254740995,"method":"tools/call","params":${params}}`)).toBe(
      '{"jsonrpc":"2.0","id":9007199254740995,"result":{"n":1.10}}',
    );
  });

  it('gives repeated requests their answers in order, and then the last again', async () => {
    const mock = mockOf([call('{}', '{"n":1}'), call('{}', '{"n":2}')]);
    const answers = [await mock.call('{}'), await mock.ask('tools/call', '{"name":"t"}'), await mock.call('{}')];
    expect(answers.map(({ result }) => result.n)).toEqual([1, 2, 2]);
  });

  it('lets a mask stand for any value, and for nothing round it', async () => {
    const mock = mockOf([call('{"pin":"{{secret:pin}}","auth":"Bearer {{secret:token}}","n":1}', '{"ok":true}')]);
    expect(await mock.call('{"pin":1234,"auth":"Bearer abc","n":1}')).toHaveProperty('result.ok');
    expect(await mock.call('{"pin":1234,"auth":"Basic abc","n":1}')).toHaveProperty('error');
    expect(await mock.call('{"pin":1234,"auth":"Bearer abc","n":2}')).toHaveProperty('error');
  });

  it('names the nearest request', async () => {
    const mock = mockOf([
      call('{"q":"milk"}', '{}', 'add'),
      call('{"q":"eggs"}', '{}', 'find'),
      call('{"q":"milk"}', '{}', 'find'),
    ]);
    expect((await mock.call('{"q":"silk"}', 'find')).error).toMatchObject({
      code: -32602,
      message: expect.stringContaining(
        'nearest recorded request is tools/call {"name":"find","arguments":{"q":"milk"}}',
      ),
    });
    expect((await mock.ask('prompts/get')).error.code).toBe(-32601);
  });

  it('answers a batch, and refuses what is no message', async () => {
    const { send } = mockOf([call('{}', '{}')]);
    expect(await send('[{"id":1,"method":"ping"},{"method":"notifications/initialized"}]')).toBe(
      '[{"jsonrpc":"2.0","id":1,"result":{}}]',
    );
    expect(await send('{"id":')).toContain('-32700');
    expect(await send('[]')).toContain('-32600');
  });
});

describe('requests that only masks tell apart', () => {
  const login = (name, user) => call(`{"pin":"{{secret:pin}}","key":"k {{secret:${name}}}"}`, `{"user":"${user}"}`);
  const both = [login('key', 'ada'), login('key-2', 'bob'), login('key-2', 'bob again')];
  const as = async (mock, key) => {
    const { result, error } = await mock.call(`{"pin":1,"key":"k ${key}"}`);
    return result?.user ?? error;
  };

  it('are refused, with the masks and what to do', async () => {
    expect(await as(mockOf(both), 'abc')).toEqual({
      code: -32602,
      message: expect.stringMatching(/\{\{secret:key\}\}, \{\{secret:key-2\}\}.*WIRELENS_SECRET_KEY_2/),
      data: { masks: ['key', 'key-2'] },
    });
  });

  it('are told apart by the mask itself, and keep their order', async () => {
    const mock = mockOf(both);
    const users = [];
    for (const name of ['key-2', 'key', 'key-2:url', 'key']) users.push(await as(mock, `{{secret:${name}}}`));
    expect(users).toEqual(['bob', 'ada', 'bob again', 'ada']);
  });

  it('are told apart by their values, and a stranger gets no answer', async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('WIRELENS_SECRET_KEY_2', 'b0b');
    const mock = mockOf(both);
    expect([await as(mock, 'b0b'), await as(mock, 'eve')]).toEqual(['bob', expect.objectContaining({ code: -32602 })]);
  });

  it('are served if their answers are the same, in order for each caller', async () => {
    const mock = mockOf(['key', 'key-2'].flatMap((name) => [login(name, 'first'), login(name, 'then')]));
    const users = [];
    for (const key of 'abab') users.push(await as(mock, key));
    expect(users).toEqual(['first', 'first', 'then', 'then']);
  });

  it('give way to one that has the text itself', async () => {
    const mock = mockOf([login('key', 'ada'), call('{"pin":"{{secret:pin}}","key":"k guest"}', '{"user":"guest"}')]);
    expect([await as(mock, 'guest'), await as(mock, 'abc')]).toEqual(['guest', 'ada']);
  });
});

describe('what the fixture only implies', () => {
  it('is declared and listed', async () => {
    const mock = mockOf([
      call('{"n":1}', '{}'),
      exchange('prompts/get', '{"name":"p","arguments":{"x":"1"}}', '{}'),
      exchange('resources/read', '{"uri":"a://b"}', '{}'),
    ]);
    expect((await mock.ask('initialize', '{"protocolVersion":"2025-03-26"}')).result).toMatchObject({
      protocolVersion: '2025-03-26',
      capabilities: { tools: {}, prompts: {}, resources: {} },
    });
    expect((await mock.ask('tools/list')).result.tools).toEqual([
      { name: 't', inputSchema: { type: 'object', properties: { n: { type: 'number' } } } },
    ]);
    expect((await mock.ask('prompts/list')).result.prompts).toEqual([{ name: 'p', arguments: [{ name: 'x' }] }]);
    expect((await mock.ask('resources/list')).result.resources).toEqual([{ uri: 'a://b', name: 'a://b' }]);
  });

  it('ends a listing whose last page is missing', async () => {
    const mock = mockOf([
      exchange('tools/list', '{}', '{"tools":[{"name":"a"}],"nextCursor":"2"}'),
      call('{}', '{}', 'a'),
      call('{}', '{}', 'b'),
    ]);
    expect((await mock.ask('tools/list', '{"cursor":"2"}')).result).toEqual({
      tools: [expect.objectContaining({ name: 'b' })],
    });
    expect(await mock.ask('tools/list', '{"cursor":"3"}')).toHaveProperty('error');
  });
});

it('leaves out for a 2025 client what its revision cannot hold', async () => {
  const result = `{"resultType":"complete","content":[],"structuredContent":[1],"_meta":{"${META.serverInfo}":{}}}`;
  expect((await mockOf([call('{}', result)], '2026-07-28').call('{}')).result).toEqual({ content: [] });
});
