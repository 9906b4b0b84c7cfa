import { isModern } from '#shared/wire/revisions';
import type { Conversation } from '../../model/index/conversation';
import { groupCalls, UNCOMPARED } from './calls';
import { Environment, type Reference } from './environment';
import type { Format } from './format';
import { Literals, stringLiteral } from './literal';
import {
  connectionOf,
  testCallsOf,
  TEST_ROWS,
  transportOf,
  type ConnectionCode,
  type InputResponse,
  type TestCall,
} from './test-plan';
import { sentBy, type MaskedString } from './tokens';

const preamble = (
  uses: (transport: string) => boolean,
): string => `"""Repeats recorded MCP calls, in order. It needs: pip install pytest "mcp>=2.3,<3" """

import json
import os
import urllib.parse
import warnings
from unittest.mock import ANY

${uses('http') ? 'import httpx2\n' : ''}import pytest
from mcp import Client, MCPError, ${uses('stdio') ? 'StdioServerParameters, ' : ''}types
${uses('sse') ? 'from mcp.client.sse import sse_client\n' : ''}${uses('http') ? 'from mcp.client.streamable_http import streamable_http_client\n' : ''}from pydantic import TypeAdapter

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def answers():
    """What to say to the server's next questions."""
    return []`;

const HELPERS = {
  plain: `def plain(message):
    if isinstance(message, dict):
        return message
    return message.model_dump(mode="json", by_alias=True, exclude_unset=True)`,
  like: `class like:
    """Equal to these texts in a row. A function stands for any text that it accepts."""

    def __init__(self, *parts):
        self.parts = parts

    def __repr__(self):
        return repr("".join(part if isinstance(part, str) else "…" for part in self.parts))

    def __eq__(self, value):
        if type(value) not in (str, int, float):
            return False
        text, at = str(value), 0
        for position, (part, following) in enumerate(zip(self.parts, [*self.parts[1:], ""])):
            if isinstance(part, str):
                end = at + len(part)
            elif not isinstance(following, str):
                end = at + 1
            elif position + 2 >= len(self.parts):
                end = len(text) - len(following)
            else:
                end = text.find(following, at + 1)
            found = text[at:end]
            if end <= at or not (part == found if isinstance(part, str) else part(found)):
                return False
            at = end
        return at == len(text)`,
  members: `class members:
    """Equal to a dictionary with these keys and values."""

    def __init__(self, *pairs):
        self.pairs = pairs

    def __repr__(self):
        return repr(self.pairs)

    def __eq__(self, value):
        if not isinstance(value, dict) or len(value) != len(self.pairs):
            return False
        return all(tuple(pair) in list(value.items()) for pair in self.pairs)`,
  any_text: `def any_text(text):
    return True`,
  token: `tokens = {}


def token(name, encoding=None):
    """Keeps a token that the server issues. Where it comes again, it must be the same."""

    def accept(text):
        value = urllib.parse.unquote(text) if encoding == "url" else json.loads(f'"{text}"') if encoding else text
        return tokens.setdefault(name, value) == value

    return accept


def issued(name):
    if name not in tokens:
        pytest.fail(f"The server has given no value for {name}.", pytrace=False)
    return tokens[name]`,
  compared: `def compared(result):
    """A result without the members that describe the connection or the moment."""
    skipped = {${UNCOMPARED.map(stringLiteral).join(', ')}}
    return {key: value for key, value in plain(result).items() if key not in skipped}`,
  request: `async def request(client, method, params):
    """Sends any request, and returns its result as the server wrote it."""
    message = types.Request[dict, str](method=method, params=params)
    return await client.session.send_request(message, TypeAdapter(dict))`,
  answering: `def answering(answers, result_type):
    async def callback(context, params):
        if not answers:
            return types.ErrorData(code=-32603, message="This question was not recorded.")
        answer = answers.pop(0)
        return TypeAdapter(result_type).validate_python(answer(plain(params)) if callable(answer) else answer)

    return callback`,
  listing_roots: `def listing_roots(roots):
    async def callback(context):
        return types.ListRootsResult(roots=roots)

    return callback`,
  env: `def env(name):
    if name not in os.environ:
        pytest.fail(f"Set the environment variable {name} to run this test.", pytrace=False)
    return os.environ[name]`,
};

/** The client's methods that answer a server's questions, with the parameters that they take. */
const CLIENT_METHODS = new Map([
  ['tools/call', { name: 'call_tool', takes: ['name', 'arguments'] }],
  ['prompts/get', { name: 'get_prompt', takes: ['name', 'arguments'] }],
  ['resources/read', { name: 'read_resource', takes: ['uri'] }],
]);

class PytestFile extends Literals<keyof typeof HELPERS> {
  override readonly used = new Set<keyof typeof HELPERS>(['plain']);
  protected readonly syntax = {
    indent: '    ',
    padding: '',
    words: { true: 'True', false: 'False', null: 'None' },
    computedKey: (expression: string) => expression,
    parse: 'json.loads',
    anything: 'ANY',
    anyText: 'any_text',
  } as const;
  protected string = stringLiteral;
  protected key = stringLiteral;
  protected number = (digits: string) => digits;

  protected reference({ variable, encoding, fallback, issued }: Reference): string {
    const name = stringLiteral(variable);
    if (fallback !== undefined) return `(os.environ.get(${name}) or ${stringLiteral(fallback)})`;
    const value = issued ? `issued(${name})` : this.call('env', name);
    if (encoding === 'json') return `json.dumps(${value}, ensure_ascii=False)[1:-1]`;
    return encoding === 'url' ? `urllib.parse.quote(${value}, safe="")` : value;
  }

  #server(conversation: Conversation, connection: ConnectionCode): string {
    if ('process' in connection) {
      const options = connection.process.map(([key, value]) => `${key}=${value}`);
      return `    server = ${this.list('StdioServerParameters(', options, ')', 1)}`;
    }
    const { urlVariable, url, headers = '{}' } = connection;
    const address = `    url = ${url ? `os.environ.get("${urlVariable}") or ${url}` : this.call('env', `"${urlVariable}"`)}`;
    if (transportOf(conversation) === 'sse') return `${address}\n    server = sse_client(url, headers=${headers})`;
    return `${address}\n    http = httpx2.AsyncClient(headers=${headers}, timeout=120)\n    server = streamable_http_client(url, http_client=http)`;
  }

  *fixture(name: string, conversation: Conversation, connection: ConnectionCode): Generator<string> {
    const { revision } = conversation;
    const { capabilities, roots } = connection.server.options;
    const options = [
      'server',
      `mode=${stringLiteral(revision && isModern(revision) ? revision : 'legacy')}`,
      'cache=None',
      'read_timeout_seconds=120',
    ];
    const answering = (type: string) => this.call('answering', 'answers', `types.${type}`);
    if (capabilities.some((capability) => capability.startsWith('elicitation')))
      options.push(`elicitation_callback=${answering('ElicitResult')}`);
    if (capabilities.includes('sampling')) options.push(`sampling_callback=${answering('CreateMessageResult')}`);
    if (capabilities.includes('roots'))
      options.push(`list_roots_callback=${this.call('listing_roots', this.value(JSON.stringify(roots), 2))}`);
    yield `\n\n@pytest.fixture\nasync def ${name}(answers):`;
    for (const note of connection.notes) yield `    # ${note}`;
    yield this.#server(conversation, connection);
    yield `    async with ${transportOf(conversation) === 'http' ? 'http, ' : ''}${this.list('Client(', options, ')', 1)} as connected:`;
    yield '        yield connected';
  }

  #send(client: string, { method, params, continues }: TestCall, level: number): string {
    const members = new Map(Array.from(params, ([key, value]) => [key, this.value(value, level + 1)]));
    const own = CLIENT_METHODS.get(method);
    if (own && [...members.keys()].every((key) => own.takes.includes(key)))
      return this.list(
        `await ${client}.${own.name}(`,
        own.takes.flatMap((key) => members.get(key) ?? []),
        ')',
        level,
      );
    if (continues) members.set('cursor', `${continues}["nextCursor"]`);
    return `await ${this.call('request', client, stringLiteral(method), this.object(members, level))}`;
  }

  #captures(source: string, strings: MaskedString[]): string[] {
    return this.captures(strings).map(([at, expected]) => `assert ${source}${at} == ${expected}`);
  }

  /** It is a function if it has to wait for a token, which its own question may bring. */
  #answer({ result, masked }: InputResponse, afterToken: boolean): string {
    const captures = this.#captures('question', masked);
    if (captures.length === 0 && !afterToken) return `    answers.append(${this.value(result, 1)})`;
    const lines = [...captures, `return ${this.value(result, 2)}`];
    return `\n    @answers.append\n    def _(question):\n${lines.map((line) => `        ${line}\n`).join('')}`;
  }

  *repeat(client: string, call: TestCall): Generator<string> {
    const { title, answers, expected, uncompared, keptAs = 'result' } = call;
    yield `    # ${title}`;
    if (call.needsToolList) yield `    await ${client}.list_tools()`;
    const send = this.#send(client, call, 'code' in expected ? 2 : 1);
    for (const answer of answers) yield this.#answer(answer, this.used.has('token'));
    if ('code' in expected) {
      yield `    with pytest.raises(MCPError) as caught:\n        ${send}`;
      yield `    assert caught.value.code == ${expected.code}`;
      yield `    assert caught.value.message == ${this.value(JSON.stringify(expected.message), 1, true)}`;
      for (const line of this.#captures('plain(caught.value.error)', uncompared)) yield `    ${line}`;
      return;
    }
    yield `    ${keptAs} = ${send}`;
    yield `    assert ${this.call('compared', keptAs)} == ${this.value(expected.result, 1, true)}`;
    for (const line of this.#captures(`plain(${keptAs})`, uncompared)) yield `    ${line}`;
    if (answers.length > 0) yield '    assert answers == [], "questions that were not asked"';
  }
}

export const pytest: Format = {
  ...TEST_ROWS,
  *write(log, selected) {
    const groups = groupCalls(log, selected);
    const file = new PytestFile(new Environment(sentBy(log, groups)));
    yield preamble((transport) => groups.some(({ conversation }) => transportOf(conversation) === transport));
    for (const [position, { conversation, calls }] of groups.entries()) {
      const suffix = position === 0 ? '' : `_${position + 1}`;
      const client = `client${suffix}`;
      yield* file.fixture(client, conversation, connectionOf(log, conversation, file, 2));
      yield `\n\nasync def test_answers_as_recorded${suffix}(${client}, answers):`;
      let first = true;
      for (const call of testCallsOf(log, calls)) {
        if (!first) yield '';
        first = false;
        if (typeof call === 'string') yield `    warnings.warn(${stringLiteral(call)})`;
        else yield* file.repeat(client, call);
      }
    }
    for (const helper of file.used) yield `\n\n${HELPERS[helper]}`;
  },
};
