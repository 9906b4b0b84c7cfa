import { isModern, NEWEST_LEGACY_REVISION } from '#shared/wire/revisions';
import { clientCapabilities } from '../../client/envelope';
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

const TRANSPORTS = { stdio: 'StdioClientTransport', http: 'StreamableHTTPClientTransport', sse: 'SSEClientTransport' };

const HELPERS = {
  compared: `/** A result without the members that describe the connection or the moment. */
function compared(result: object) {
  const skipped = [${UNCOMPARED.map(stringLiteral).join(', ')}];
  return Object.fromEntries(Object.entries(result).filter(([key]) => !skipped.includes(key)));
}`,
  request: `/** Sends any request, and returns its result as the server wrote it. */
function request(client: Client, method: string, params: Record<string, unknown>) {
  const validate = (value: unknown) => ({ value: value as Record<string, unknown> });
  return client.request({ method, params }, { "~standard": { version: 1, vendor: "test", validate } });
}`,
  nextAnswer: `function nextAnswer(answers: unknown[], question: unknown) {
  if (answers.length === 0) throw new Error("The server asked a question that was not recorded.");
  const answer = answers.shift();
  return (typeof answer === "function" ? answer(question) : answer) as never;
}`,
  like: `/** Equal to these texts in a row. A function stands for any text that it accepts. */
function like(...parts: (string | ((text: string) => boolean))[]) {
  function asymmetricMatch(value: unknown) {
    if (typeof value !== "string" && typeof value !== "number") return false;
    const text = String(value);
    let at = 0;
    for (const [position, part] of parts.entries()) {
      const next = parts[position + 1] ?? "";
      let end = at + 1;
      if (typeof part === "string") end = at + part.length;
      else if (typeof next === "string")
        end = position + 2 >= parts.length ? text.length - next.length : text.indexOf(next, at + 1);
      const found = text.slice(at, end);
      if (end <= at || !(typeof part === "string" ? part === found : part(found))) return false;
      at = end;
    }
    return at === text.length;
  }
  return { like: parts.map((part) => (typeof part === "string" ? part : "…")).join(""), asymmetricMatch };
}`,
  members: `/** Equal to an object with these keys and values. */
function members(...pairs: [unknown, unknown][]) {
  function asymmetricMatch(value: object) {
    const entries = Object.entries(value ?? {});
    return entries.length === pairs.length && expect.arrayContaining(pairs).asymmetricMatch(entries);
  }
  return { members: pairs, asymmetricMatch };
}`,
  anyText: `function anyText() {
  return true;
}`,
  token: `const tokens = new Map<string, string>();

/** Keeps a token that the server issues. Where it comes again, it must be the same. */
function token(name: string, encoding?: "url" | "json") {
  return (text: string) => {
    const value = encoding === "url" ? decodeURIComponent(text) : encoding ? JSON.parse(\`"\${text}"\`) : text;
    if (!tokens.has(name)) tokens.set(name, value);
    return tokens.get(name) === value;
  };
}

function issued(name: string): string {
  const value = tokens.get(name);
  if (value === undefined) throw new Error(\`The server has given no value for \${name}.\`);
  return value;
}`,
  env: `function env(name: string): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(\`Set the environment variable \${name} to run this test.\`);
  return value;
}`,
  exact: `/** A number that JavaScript cannot hold, sent digit for digit. That takes Node 22 or later. */
function exact(digits: string, context: { skip(note: string): void }) {
  const { rawJSON } = JSON as { rawJSON?(text: string): unknown };
  return rawJSON ? rawJSON(digits) : context.skip(\`This Node cannot send \${digits} unrounded.\`);
}`,
  rounded: `/** The SDK rounds this number as it reads it, so its last digits are not checked. */
function rounded(digits: string) {
  return Number(digits);
}`,
};

const significant = (digits: string): string =>
  digits
    .replace(/e.*|[-.]/gi, '')
    .replace(/^0+/, '')
    .replace(/(?<!0)0+$/, '');

class VitestFile extends Literals<keyof typeof HELPERS> {
  protected readonly syntax = {
    indent: '  ',
    padding: ' ',
    words: { true: 'true', false: 'false', null: 'null' },
    computedKey: (expression: string) => `[${expression}]`,
    parse: 'JSON.parse',
    anything: 'expect.anything()',
    anyText: 'anyText',
  } as const;

  /** Vitest looks for its directives anywhere in a file, strings included. */
  protected string(text: string): string {
    const directive = /@(?=vitest|jest|module-tag)|(?<=source)M(?=appingURL)/g;
    return stringLiteral(text).replace(directive, (char) => `\\x${char.charCodeAt(0).toString(16)}`);
  }

  protected key(key: string): string {
    return key === '__proto__' ? '["__proto__"]' : /^[A-Za-z_]\w*$/.test(key) ? key : this.string(key);
  }

  protected number(digits: string, expected: boolean): string {
    if (significant(String(Number(digits))) === significant(digits)) return digits;
    return expected ? this.call('rounded', `"${digits}"`) : this.call('exact', `"${digits}"`, 'context');
  }

  protected reference({ variable, encoding, fallback, issued }: Reference): string {
    const name = this.string(variable);
    if (fallback !== undefined) return `(process.env[${name}] || ${this.string(fallback)})`;
    const value = issued ? `issued(${name})` : this.call('env', name);
    if (encoding === 'json') return `JSON.stringify(${value}).slice(1, -1)`;
    return encoding === 'url' ? `encodeURIComponent(${value})` : value;
  }

  #transportArguments(connection: ConnectionCode): string {
    if ('process' in connection) {
      const members = connection.process.map(([key, value]) => `${key}: ${value}`);
      return this.list('{', members, '}', 1);
    }
    const { urlVariable, url, headers } = connection;
    const address = url ? `process.env.${urlVariable} ?? ${url}` : this.call('env', `"${urlVariable}"`);
    return `new URL(${address})${headers ? `, {\n    requestInit: { headers: ${headers} },\n  }` : ''}`;
  }

  *opening(conversation: Conversation, connection: ConnectionCode): Generator<string> {
    const { name, options } = connection.server;
    const { revision = NEWEST_LEGACY_REVISION } = conversation;
    const { extensions: _tasks, ...capabilities } = clientCapabilities(options, revision);
    const era = isModern(revision)
      ? { versionNegotiation: { mode: { pin: revision } } }
      : { supportedProtocolVersions: [revision] };
    yield `\ntest(${this.string(`${name} answers as recorded`)}, { timeout: 120_000 }, async (context) => {`;
    yield `  const client = new Client({ name: "test", version: "1.0.0" }, ${this.value(JSON.stringify({ ...era, capabilities }), 1)});`;
    yield '  const answers: unknown[] = [];';
    for (const [capability, method] of [
      ['elicitation', 'elicitation/create'],
      ['sampling', 'sampling/createMessage'],
    ] as const)
      if (capabilities[capability])
        yield `  client.setRequestHandler("${method}", ({ params }) => ${this.call('nextAnswer', 'answers', 'params')});`;
    if (capabilities.roots)
      yield `  client.setRequestHandler("roots/list", () => (${this.value(JSON.stringify({ roots: options.roots }), 1)}));`;
    for (const note of connection.notes) yield `  // ${note}`;
    yield `  const transport = new ${TRANSPORTS[transportOf(conversation)]}(${this.#transportArguments(connection)});`;
    yield '  context.onTestFinished(() => client.close());\n  await client.connect(transport);\n  let call;';
  }

  #captures(source: string, strings: MaskedString[]): string[] {
    return this.captures(strings).map(([at, expected]) => `expect(${source}${at}).toEqual(${expected});`);
  }

  /** It is a function if it has to wait for a token, which its own question may bring. */
  #answer({ result, masked }: InputResponse, afterToken: boolean): string {
    const captures = this.#captures('question', masked);
    if (captures.length === 0 && !afterToken) return this.value(result, 1);
    const lines = [...captures, `return ${this.value(result, 2)};`];
    return `(question: any) => {\n${lines.map((line) => `    ${line}\n`).join('')}  }`;
  }

  *repeat(call: TestCall): Generator<string> {
    const { title, method, params, answers, expected, uncompared, keptAs, continues, needsToolList } = call;
    yield `\n  // ${title}`;
    if (needsToolList) yield '  await client.listTools();';
    const members = new Map(Array.from(params, ([key, value]) => [key, this.value(value, 2)]));
    for (const answer of answers) yield `  answers.push(${this.#answer(answer, this.used.has('token'))});`;
    if (continues) members.set('cursor', `${continues}.nextCursor`);
    const sent = this.object(members, 1);
    yield `  call = ${method === 'tools/call' ? `client.callTool(${sent})` : this.call('request', 'client', this.string(method), sent)};`;
    if ('code' in expected) {
      const message = this.value(JSON.stringify(expected.message), 2, true);
      yield `  await expect(call).rejects.toMatchObject(${this.list('{', [`code: ${expected.code}`, `message: ${message}`], '}', 1)});`;
      for (const line of this.#captures('(await call.catch((error) => error))', uncompared)) yield `  ${line}`;
      return;
    }
    if (keptAs) yield `  const ${keptAs} = await call;`;
    yield `  expect(${this.call('compared', keptAs ?? 'await call')}).toEqual(${this.value(expected.result, 1, true)});`;
    for (const line of this.#captures('((await call) as any)', uncompared)) yield `  ${line}`;
    if (answers.length > 0) yield '  expect(answers, "questions that were not asked").toEqual([]);';
  }
}

export const vitest: Format = {
  ...TEST_ROWS,
  *write(log, selected) {
    const groups = groupCalls(log, selected);
    const file = new VitestFile(new Environment(sentBy(log, groups)));
    const transports = new Set(groups.map(({ conversation }) => transportOf(conversation)));
    const imported = (['sse', 'http'] as const).filter((kind) => transports.has(kind)).map((kind) => TRANSPORTS[kind]);
    yield '// Repeats recorded MCP calls, in order. It needs: npm install --save-dev vitest @modelcontextprotocol/client@2';
    yield `import { ${['Client', ...imported].join(', ')} } from "@modelcontextprotocol/client";`;
    if (transports.has('stdio')) yield 'import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";';
    yield 'import { expect, test } from "vitest";';
    for (const { conversation, calls } of groups) {
      yield* file.opening(conversation, connectionOf(log, conversation, file, 2));
      for (const call of testCallsOf(log, calls)) {
        if (typeof call === 'string') yield `\n  await context.annotate(${stringLiteral(call)}, "warning");`;
        else yield* file.repeat(call);
      }
      yield '});';
    }
    for (const helper of file.used) yield `\n${HELPERS[helper]}`;
  },
};
