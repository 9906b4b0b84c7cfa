// What a generated test does, whatever its language.
import { objectText } from '#shared/json/edit';
import { entriesAt, membersExcept, stringAt, textAt } from '#shared/json/spans';
import { asNumber, asString, dig, isObject } from '#shared/json/value';
import { CLIENT_CAPABILITIES, type ClientCapability, type ServerConfig, type Setting } from '#shared/servers/config';
import { serverAtHome } from '#shared/servers/home';
import type { VariablePlace } from '#shared/servers/variables';
import { META } from '#shared/wire/revisions';
import type { Call } from '../../model/call';
import type { GatedLog } from '../../model/gate/gated-log';
import type { Conversation } from '../../model/index/conversation';
import type { Log } from '../../model/log';
import { messageOf, partOf, responseOf } from '../../model/payloads';
import { callRows, groupCalls, obstacleTo, titleOf, UNCOMPARED } from './calls';
import type { Format } from './format';
import type { Literals } from './literal';
import { maskedStrings, type MaskedString } from './tokens';

export const TEST_ROWS: Omit<Format, 'write'> = {
  holds: ['settings'],
  nothing: 'These rows hold no answered request that a test could repeat. Choose a tool call or a listing.',
  select(log, rows) {
    const selected = callRows(log, rows);
    // A test that left out every call would pass whatever the server did.
    const groups = groupCalls(log, selected).filter(({ calls }) => calls.some((call) => !obstacleTo(call)));
    return groups.flatMap(({ calls }) => calls.map(({ row }) => row)).sort((a, b) => a - b);
  },
};

export interface InputResponse {
  /** JSON text. */
  result: string;
  /** In the parameters of the question. */
  masked: MaskedString[];
}

export interface TestCall {
  title: string;
  method: string;
  /** JSON text by name, without `_meta`. */
  params: Map<string, string>;
  /** What the person answered to the server's questions, in order. */
  answers: InputResponse[];
  expected: { result: string } | { code: number; message: string };
  /** In the result's `_meta` or the error's `data`, which are not compared, but may bring a token. */
  uncompared: MaskedString[];
  /** The variable that keeps this result, for the sake of its cursor. */
  keptAs?: string;
  /** The variable of the result whose cursor this request carries on from. */
  continues?: string;
  /** The SDKs mirror arguments into headers only for tools that they have listed. */
  needsToolList: boolean;
}

const isQuestion = (method: unknown): boolean => method === 'elicitation/create' || method === 'sampling/createMessage';

const answerTo = (question: string, result: string | undefined): InputResponse[] =>
  result && isQuestion(stringAt(question, 'method'))
    ? [{ result, masked: maskedStrings(textAt(question, 'params') ?? '') }]
    : [];

function answersIn(call: Call): InputResponse[] {
  const { log, row } = call;
  const { rows } = log.index;
  let round = row;
  return call.messages().flatMap((child) => {
    if (child === row || rows.kind(child) !== 'request') return [];
    const { text = '' } = messageOf(log, child) ?? {};
    if (rows.direction(child) === 'in') return answerTo(text, textAt(responseOf(log, child)?.text ?? '', 'result'));
    const asked = entriesAt(responseOf(log, round)?.text ?? '', 'result', 'inputRequests');
    const given = new Map(entriesAt(text, 'params', 'inputResponses'));
    round = child;
    // A JavaScript client asks in the order of a parsed object's keys.
    return Object.entries(Object.fromEntries(asked)).flatMap(([key, request]) => answerTo(request, given.get(key)));
  });
}

/** Each call as a test repeats it, or a sentence that says why it is left out. */
export function* testCallsOf(log: Log, calls: Call[]): Generator<TestCall | string> {
  const pages = new Map<unknown, string>();
  for (const call of calls) {
    const { text = '', value } = messageOf(log, call.row) ?? {};
    const method = asString(dig(value, 'method')) ?? '';
    const title = titleOf(call);
    const response = call.response();
    const [result, error] = ['result', 'error'].map((member) => dig(response?.value, member));
    const code = asNumber(dig(error, 'code'));
    const obstacle = obstacleTo(call) ?? (code === undefined && !result ? 'it got no JSON-RPC answer' : undefined);
    if (obstacle) {
      yield `Left out ${title}: ${obstacle}.`;
      continue;
    }
    const continues = pages.get(dig(value, 'params', 'cursor'));
    const nextCursor = asString(dig(result, 'nextCursor'));
    if (nextCursor) pages.set(nextCursor, `page${call.row}`);
    yield {
      title,
      method,
      params: new Map(membersExcept(text, continues ? ['_meta', 'cursor'] : ['_meta'], 'params')),
      answers: answersIn(call),
      expected:
        code === undefined
          ? { result: objectText(membersExcept(response?.text ?? '', UNCOMPARED, 'result')) }
          : { code, message: asString(dig(error, 'message')) ?? '' },
      uncompared: maskedStrings(
        textAt(response?.text ?? '', code === undefined ? 'result' : 'error') ?? '',
        code === undefined ? '_meta' : 'data',
      ),
      keptAs: nextCursor && pages.get(nextCursor),
      continues,
      needsToolList: /\nmcp-param-/i.test(partOf(log, call.row, 'requestHead')?.text ?? ''),
    };
  }
}

export const transportOf = ({ server: { target }, transport }: Conversation): 'stdio' | 'http' | 'sse' =>
  target.kind === 'stdio' ? 'stdio' : transport === 'sse' ? 'sse' : 'http';

/** Expressions in the test's language. */
export type ConnectionCode = { server: ServerConfig; notes: string[] } & (
  { process: [option: string, value: string][] } | { urlVariable: string; url?: string; headers?: string }
);

/** A server offers tools by what its client can do, and a command or a tapped host declares less than the settings say. */
function declaredBy(log: Log, { openingRow }: Conversation): ClientCapability[] | undefined {
  const params = dig(messageOf(log, openingRow)?.value, 'params');
  const declared = dig(params, 'capabilities') ?? dig(params, '_meta', META.clientCapabilities);
  if (!isObject(declared)) return undefined;
  const url = dig(declared, 'elicitation', 'url');
  const has: Record<ClientCapability, unknown> = {
    'elicitation-form': dig(declared, 'elicitation', 'form') ?? (!url && declared.elicitation),
    'elicitation-url': url,
    sampling: declared.sampling,
    roots: declared.roots,
    tasks: declared.tasks,
  };
  return CLIENT_CAPABILITIES.filter((name) => has[name]);
}

/** `level` is the indentation of the lines on which the expressions begin. */
export function connectionOf(
  log: GatedLog,
  conversation: Conversation,
  literals: Literals,
  level: number,
): ConnectionCode {
  const shown = serverAtHome(log.gate.server(conversation.server), '${userHome}');
  const server = {
    ...shown,
    options: { ...shown.options, capabilities: declaredBy(log, conversation) ?? shown.options.capabilities },
  };
  const { target } = server;
  const text = (setting: string, place: VariablePlace = 'other') =>
    literals.text(literals.environment.settingParts(setting, place, server));
  const settings = (list: Setting[], place: VariablePlace) =>
    list.length > 0
      ? literals.object(new Map(list.map(({ name, value }) => [name, text(value, place)])), level)
      : undefined;
  if (target.kind === 'stdio') {
    const args = target.args.map((argument) => text(argument, 'argument'));
    const options = {
      command: text(target.command),
      args: literals.list('[', args, ']', level),
      env: settings(target.env, 'env'),
      cwd: target.cwd && text(target.cwd),
    };
    const note = 'The server was also given an env file or the whole environment. Add what it needs to env.';
    return {
      server,
      notes: target.envFile || target.inheritEnv ? [note] : [],
      process: Object.entries(options).filter((option): option is [string, string] => !!option[1]),
    };
  }
  const urlVariable = literals.environment.urlVariable(conversation);
  if (target.kind === 'url')
    return { server, notes: [], urlVariable, url: text(target.url), headers: settings(target.headers, 'other') };
  const how = target.kind === 'demo' ? 'Run "wirelens demo --http 0"' : 'Serve the module over Streamable HTTP';
  return {
    server,
    urlVariable,
    notes: [`This server ran inside Wirelens. ${how}, and set ${urlVariable} to its URL.`],
  };
}
