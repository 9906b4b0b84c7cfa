// An MCP server that gives a fixture's answers. It works on JSON text, and knows no transport.
import type { FixtureStream } from '#shared/fixtures/fixture';
import { clip, errorMessage } from '#shared/format';
import { arrayText, objectText, quote, withoutValue, withValue } from '#shared/json/edit';
import { compactJson } from '#shared/json/layout';
import { entriesAt, itemsAt, stringAt, textAt } from '#shared/json/spans';
import { asString, dig, tryParse } from '#shared/json/value';
import { limits } from '#shared/limits';
import { variableFor } from '#shared/secrets/masks';
import { listKindOf } from '#shared/wire/lists';
import { kindOf } from '#shared/wire/message';
import { ERROR_CODE, isModern, META, MODERN_REVISION, NEWEST_LEGACY_REVISION, REVISIONS } from '#shared/wire/revisions';
import type { Work } from '#shared/work';
import { RecordedAnswers, matchedParams, type Recorded, type Request } from './answers';
import { asLegacy, asModern } from './eras';
import { Implied, resultOf } from './implied';
import { ambiguityText, type ValueOf } from './rivals';

const [PARSE_ERROR, INVALID_REQUEST, INTERNAL_ERROR] = [-32700, -32600, -32603];
const INPUT_METHODS = ['elicitation/create', 'sampling/createMessage', 'roots/list'].map(quote);
const MAX_QUOTED = 500;

export interface MockReply {
  /** A JSON-RPC response. */
  body: string;
  status?: number;
  contentType?: string;
  /** What was recorded in place of a response, such as a proxy's error page. */
  page?: string;
}

/** Where messages go before the response. */
export interface Outlet {
  send(message: string): void;
  /** Aborts when nobody listens any more. */
  signal: AbortSignal;
}

interface Call extends Request {
  id: string;
  modern: boolean;
  outlet: Outlet;
}

const message = (members: Record<string, string | undefined>): string => objectText({ jsonrpc: '"2.0"', ...members });

export const errorBody = (id: string, code: number, text: string, data?: string): string =>
  message({ id, error: objectText({ code: String(code), message: quote(text), data }) });

const refusal = ({ id }: Call, code: number, text: string, data?: string): MockReply => ({
  body: errorBody(id, code, text, data),
});

const success = ({ id, method, modern }: Call, result: string): MockReply => ({
  body: message({ id, result: modern ? asModern(method, result) : result }),
});

const metaOf = ({ params }: Request, key: string): string | undefined => textAt(params, '_meta', key);

const described = (request: Request): string => `${request.method} ${clip(matchedParams(request), MAX_QUOTED)}`;

export class Mock {
  exchanges = 0;
  readonly #answers: RecordedAnswers;
  #implied: Implied | undefined;
  readonly #revision: string | undefined;
  /** The mock's own requests that wait for the client, by id. */
  readonly #asked = new Map<string, (response: string | undefined) => void>();
  #lastId = 0;

  private constructor(revision: string | undefined, valueOf: ValueOf) {
    this.#answers = new RecordedAnswers(valueOf);
    this.#revision = revision;
  }

  /** `expected` is about how many exchanges there are. `valueOf` gives the values behind masks, which are never served. */
  static *of(
    { exchanges, revision }: FixtureStream,
    expected: number,
    valueOf: ValueOf = (name) => process.env[variableFor(name)] || undefined,
  ): Work<Mock> {
    const mock = new Mock(revision, valueOf);
    for (const exchange of exchanges) {
      mock.#answers.add(exchange);
      yield Math.min(1, ++mock.exchanges / expected);
    }
    return mock;
  }

  get implied(): Implied {
    return (this.#implied ??= new Implied(this.#answers.recorded));
  }

  /** Takes one message or a batch. Gives nothing if no response is due. */
  async receive(text: string, outlet: Outlet): Promise<MockReply | undefined> {
    const value = tryParse(text);
    if (value === undefined) return { status: 400, body: errorBody('null', PARSE_ERROR, 'That is not valid JSON.') };
    if (!Array.isArray(value) || value.length === 0) return this.#receiveOne(compactJson(text), value, outlet);
    const replies = await Promise.all(
      itemsAt(compactJson(text)).map((item, at) => this.#receiveOne(item, value[at], outlet)),
    );
    const bodies = replies.flatMap((reply) => reply?.body ?? []);
    return bodies.length > 0 ? { body: arrayText(bodies) } : undefined;
  }

  async #receiveOne(text: string, value: unknown, outlet: Outlet): Promise<MockReply | undefined> {
    const kind = kindOf(value);
    const id = textAt(text, 'id') ?? 'null';
    if (!kind) return { status: 400, body: errorBody(id, INVALID_REQUEST, 'That is not a JSON-RPC message.') };
    if (kind === 'response') this.#asked.get(id)?.(text);
    if (kind !== 'request') return undefined;
    const method = String(dig(value, 'method'));
    const modern =
      method === 'server/discover' || isModern(asString(dig(value, 'params', '_meta', META.protocolVersion)));
    const call: Call = { id, method, params: textAt(text, 'params') ?? '{}', modern, outlet };
    try {
      return await (method === 'initialize' || method === 'server/discover' ? this.#open(call) : this.#answer(call));
    } catch (error) {
      return refusal(call, INTERNAL_ERROR, errorMessage(error));
    }
  }

  /** Clients differ in name and capabilities, so an opening is matched by its revision alone. */
  async #open(call: Call): Promise<MockReply | undefined> {
    const revisionOf = (request: Request) =>
      metaOf(request, META.protocolVersion) ?? textAt(request.params, 'protocolVersion');
    const wanted = stringAt(revisionOf(call) ?? '');
    const recorded = this.implied
      .callsOf(call.method)
      .find((one) => (resultOf(one) ? revisionOf(one) === revisionOf(call) : one.params === call.params));
    if (recorded) return this.#reply(call, recorded, true);
    const supported =
      [...REVISIONS, this.#revision].some((known) => known === wanted) && isModern(wanted) === call.modern;
    if (call.modern && wanted !== undefined && !supported) {
      const data = JSON.stringify({ supported: REVISIONS, requested: wanted });
      return { ...refusal(call, ERROR_CODE.unsupportedRevision, 'Unsupported protocol version.', data), status: 400 };
    }
    const revision = (supported && wanted) || (call.modern ? MODERN_REVISION : NEWEST_LEGACY_REVISION);
    return success(call, this.implied.opening(revision, call.modern));
  }

  async #answer(call: Call, round = 0): Promise<MockReply | undefined> {
    const [, number, step] = /^"wirelens-mock:(\d+):(\d+)"$/.exec(textAt(call.params, 'requestState') ?? '') ?? [];
    const recorded = this.#answers.recorded[Number(number)] ?? this.#answers.take(call);
    if (!recorded) return this.#unrecorded(call);
    if ('masks' in recorded) {
      const { count, masks } = recorded;
      return refusal(call, ERROR_CODE.invalidParams, ambiguityText(count, masks), JSON.stringify({ masks }));
    }
    const interruption = await this.#playDuring(call, recorded, Number(step ?? 0));
    if (interruption || call.outlet.signal.aborted) return interruption;
    const result = resultOf(recorded) ?? '{}';
    const resultType = textAt(result, 'resultType');
    const sameEra = call.modern === this.#wasModern(recorded, resultType);
    if (sameEra || call.modern || resultType === undefined || resultType === '"complete"')
      return this.#reply(call, recorded, sameEra);
    if (resultType !== '"input_required"' || round >= limits.inputRounds) {
      return refusal(
        call,
        INTERNAL_ERROR,
        `The recorded ${resultType} result needs a client of revision ${MODERN_REVISION}.`,
      );
    }
    return this.#answer({ ...call, params: await this.#withInput(call, result) }, round + 1);
  }

  #wasModern(recorded: Recorded, resultType: string | undefined): boolean {
    const revision = stringAt(recorded.params, '_meta', META.protocolVersion) ?? this.#revision;
    return revision === undefined ? resultType !== undefined : isModern(revision);
  }

  /** Puts a recorded input round to a 2025 client as requests, and gives the parameters of the retry. */
  async #withInput(call: Call, result: string): Promise<string> {
    const responses: [string, string | undefined][] = [];
    for (const [key, request] of entriesAt(result, 'inputRequests')) {
      const answer = (await this.#ask(call, request)) ?? '{}';
      const problem = textAt(answer, 'error', 'message');
      if (problem) throw new Error(`The client refused ${textAt(request, 'method')}: ${problem}`);
      responses.push([String(key), textAt(answer, 'result')]);
    }
    const retry = {
      inputResponses: responses.length > 0 ? objectText(responses) : undefined,
      requestState: textAt(result, 'requestState'),
    };
    return Object.entries(retry).reduce(
      (params, [key, value]) => (value ? withValue(params, [key], value) : withoutValue(params, [key])),
      call.params,
    );
  }

  #ask({ outlet }: Call, request: string): Promise<string | undefined> {
    const id = String(++this.#lastId);
    return new Promise((resolve) => {
      if (outlet.signal.aborted) return resolve(undefined);
      const abandon = () => settle(undefined);
      const settle = (response: string | undefined) => {
        this.#asked.delete(id);
        outlet.signal.removeEventListener('abort', abandon);
        resolve(response);
      };
      this.#asked.set(id, settle);
      outlet.signal.addEventListener('abort', abandon);
      outlet.send(message({ id, method: textAt(request, 'method'), params: textAt(request, 'params') }));
    });
  }

  /** Sends what came before the response. A 2026 client gets a server's request as an input round, which ends this one. */
  async #playDuring(call: Call, recorded: Recorded, firstStep: number): Promise<MockReply | undefined> {
    const token = metaOf(call, 'progressToken');
    for (const [step, { from, body }] of recorded.during.entries()) {
      const method = textAt(body, 'method');
      if (step < firstStep || from === 'client' || method === undefined) continue;
      if (textAt(body, 'id') !== undefined) {
        if (!call.modern) await this.#ask(call, body);
        else if (INPUT_METHODS.includes(method)) {
          const inputRequests = objectText({ input: objectText({ method, params: textAt(body, 'params') }) });
          const requestState = quote(`wirelens-mock:${recorded.number}:${step + 1}`);
          const result = objectText({ resultType: '"input_required"', inputRequests, requestState });
          return { body: message({ id: call.id, result }) };
        }
      } else if (method === '"notifications/progress"') {
        if (token) call.outlet.send(withValue(body, ['params', 'progressToken'], token));
      } else if (method !== '"notifications/message"' || !call.modern || metaOf(call, META.logLevel))
        call.outlet.send(body);
    }
    return undefined;
  }

  #reply(call: Call, { response }: Recorded, sameEra: boolean): MockReply {
    const { body = '', status, contentType } = response ?? {};
    const result = textAt(body, 'result');
    if (result === undefined && !textAt(body, 'error')?.startsWith('{')) {
      const outcome = status
        ? `was answered with HTTP ${status}, and no JSON-RPC response`
        : 'has no response in the fixture';
      const reply = refusal(call, INTERNAL_ERROR, `${described(call)} ${outcome}.`);
      return status && status >= 400
        ? { ...reply, status, contentType, page: asString(tryParse(body)) ?? body }
        : reply;
    }
    const answer = withValue(body, ['id'], call.id);
    if (sameEra) return { body: answer, status, contentType };
    return {
      body: result ? withValue(answer, ['result'], (call.modern ? asModern : asLegacy)(call.method, result)) : answer,
    };
  }

  #unrecorded(call: Call): MockReply | undefined {
    const { method, params, id, outlet } = call;
    if (!call.modern && (method === 'ping' || method === 'logging/setLevel')) return success(call, '{}');
    if (method === 'subscriptions/listen') {
      const acknowledged = objectText({ notifications: '{}', _meta: objectText([[META.subscriptionId, id]]) });
      outlet.send(message({ method: '"notifications/subscriptions/acknowledged"', params: acknowledged }));
      return undefined;
    }
    const kind = listKindOf(method);
    const page = kind && this.implied.page(kind, textAt(params, 'cursor'));
    if (page) return success(call, call.modern ? page : asLegacy(method, page));
    const nearest = this.#answers.nearest(call);
    return refusal(
      call,
      nearest?.method === method ? ERROR_CODE.invalidParams : ERROR_CODE.methodNotFound,
      `The fixture has no answer to ${described(call)}.${nearest ? ` The nearest recorded request is ${described(nearest)}.` : ''}`,
      nearest && objectText({ nearest: objectText({ method: quote(nearest.method), params: matchedParams(nearest) }) }),
    );
  }
}
