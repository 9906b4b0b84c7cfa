import { isModern } from '#shared/wire/revisions';
import type { Conversation } from '../log/conversation';
import { groupCalls, UNCOMPARED } from './calls';
import { Environment } from './environment';
import type { Format } from './format';
import { Literals, stringLiteral, type Language } from './literal';
import { connectionOf, stepsOf, TEST_ROWS, transportOf, type Connection, type Step } from './test-plan';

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
  compared: `def compared(result):
    """A result without the members that describe the connection or the moment."""
    if not isinstance(result, dict):
        result = result.model_dump(mode="json", by_alias=True, exclude_unset=True)
    skipped = {${UNCOMPARED.map(stringLiteral).join(', ')}}
    return {key: value for key, value in result.items() if key not in skipped}`,
  request: `async def request(client, method, params):
    """Sends any request, and returns its result as the server wrote it."""
    message = types.Request[dict, str](method=method, params=params)
    return await client.session.send_request(message, TypeAdapter(dict))`,
  answering: `def answering(answers, result_type):
    async def callback(context, params):
        if not answers:
            return types.ErrorData(code=-32603, message="This question was not recorded.")
        return TypeAdapter(result_type).validate_python(answers.pop(0))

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

class PytestFile {
  readonly used = new Set<keyof typeof HELPERS>();
  readonly #language: Language = {
    indent: '    ',
    padding: '',
    words: { true: 'True', false: 'False', null: 'None' },
    string: stringLiteral,
    key: stringLiteral,
    computedKey: (expression) => expression,
    number: (digits) => digits,
    reference: ({ variable, encoding, fallback }) => {
      if (fallback !== undefined) return `(os.environ.get(${stringLiteral(variable)}) or ${stringLiteral(fallback)})`;
      const value = this.#call('env', stringLiteral(variable));
      if (encoding === 'json') return `json.dumps(${value}, ensure_ascii=False)[1:-1]`;
      return encoding === 'url' ? `urllib.parse.quote(${value}, safe="")` : value;
    },
    parse: (expression) => `json.loads(${expression})`,
    anyText: () => 'ANY',
  };
  readonly literals = new Literals(this.#language, new Environment());

  #call(helper: keyof typeof HELPERS, ...args: string[]): string {
    this.used.add(helper);
    return `${helper}(${args.join(', ')})`;
  }

  #server(conversation: Conversation, connection: Connection): string {
    if ('command' in connection) {
      const { command, args, env, cwd } = connection;
      const options = Object.entries({ command, args, env, cwd }).flatMap(([key, value]) =>
        value ? `${key}=${value}` : [],
      );
      return `    server = ${this.literals.list('StdioServerParameters(', options, ')', 1)}`;
    }
    const { urlVariable, url, headers = '{}' } = connection;
    const address = `    url = ${url ? `os.environ.get("${urlVariable}") or ${url}` : this.#call('env', `"${urlVariable}"`)}`;
    if (transportOf(conversation) === 'sse') return `${address}\n    server = sse_client(url, headers=${headers})`;
    return `${address}\n    http = httpx2.AsyncClient(headers=${headers}, timeout=120)\n    server = streamable_http_client(url, http_client=http)`;
  }

  *fixture(name: string, conversation: Conversation, connection: Connection): Generator<string> {
    const { revision } = conversation;
    const { capabilities, roots } = connection.server.options;
    const options = [
      'server',
      `mode=${stringLiteral(revision && isModern(revision) ? revision : 'legacy')}`,
      'cache=None',
      'read_timeout_seconds=120',
    ];
    const answering = (type: string) => this.#call('answering', 'answers', `types.${type}`);
    if (capabilities.some((capability) => capability.startsWith('elicitation')))
      options.push(`elicitation_callback=${answering('ElicitResult')}`);
    if (capabilities.includes('sampling')) options.push(`sampling_callback=${answering('CreateMessageResult')}`);
    if (capabilities.includes('roots'))
      options.push(`list_roots_callback=${this.#call('listing_roots', this.literals.value(JSON.stringify(roots), 2))}`);
    yield `\n\n@pytest.fixture\nasync def ${name}(answers):`;
    for (const note of connection.notes) yield `    # ${note}`;
    yield this.#server(conversation, connection);
    yield `    async with ${transportOf(conversation) === 'http' ? 'http, ' : ''}${this.literals.list('Client(', options, ')', 1)} as connected:`;
    yield '        yield connected';
  }

  #send(client: string, { method, params, continues }: Step, level: number): string {
    const { literals } = this;
    const members = new Map(Array.from(params, ([key, value]) => [key, literals.value(value, level + 1)]));
    const own = CLIENT_METHODS.get(method);
    if (own && [...members.keys()].every((key) => own.takes.includes(key)))
      return literals.list(
        `await ${client}.${own.name}(`,
        own.takes.flatMap((key) => members.get(key) ?? []),
        ')',
        level,
      );
    if (continues) members.set('cursor', `${continues}["nextCursor"]`);
    return `await ${this.#call('request', client, stringLiteral(method), literals.object(members, level))}`;
  }

  *step(client: string, step: Step): Generator<string> {
    const { literals } = this;
    const { title, answers, expected, keptAs = 'result' } = step;
    yield `    # ${title}`;
    if (step.needsToolList) yield `    await ${client}.list_tools()`;
    for (const answer of answers) yield `    answers.append(${literals.value(answer, 1)})`;
    if ('code' in expected) {
      yield `    with pytest.raises(MCPError) as caught:\n        ${this.#send(client, step, 2)}`;
      yield `    assert caught.value.code == ${expected.code}`;
      yield `    assert caught.value.message == ${literals.value(JSON.stringify(expected.message), 1, true)}`;
      return;
    }
    yield `    ${keptAs} = ${this.#send(client, step, 1)}`;
    yield `    assert ${this.#call('compared', keptAs)} == ${literals.value(expected.result, 1, true)}`;
    if (answers.length > 0) yield '    assert answers == [], "questions that were not asked"';
  }
}

export const pytest: Format = {
  ...TEST_ROWS,
  *write(recording, selected) {
    const file = new PytestFile();
    const groups = groupCalls(recording, selected);
    yield preamble((transport) => groups.some(({ conversation }) => transportOf(conversation) === transport));
    for (const [position, { conversation, calls }] of groups.entries()) {
      const suffix = position === 0 ? '' : `_${position + 1}`;
      const client = `client${suffix}`;
      yield* file.fixture(client, conversation, connectionOf(recording, conversation, file.literals, 2));
      yield `\n\nasync def test_answers_as_recorded${suffix}(${client}, answers):`;
      let first = true;
      for (const step of stepsOf(recording, calls)) {
        if (!first) yield '';
        first = false;
        if (typeof step === 'string') yield `    warnings.warn(${stringLiteral(step)})`;
        else yield* file.step(client, step);
      }
    }
    for (const helper of file.used) yield `\n\n${HELPERS[helper]}`;
  },
};
