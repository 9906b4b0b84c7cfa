// For a terminal or a script: the same requests as a window makes, with the answers in their true bytes.
import type { CallRequest } from '#shared/api/calls';
import type { Entry, Failure } from '#shared/api/servers';
import { formatDuration } from '#shared/format';
import { arrayText, objectText, quote } from '#shared/json/edit';
import { compactJson } from '#shared/json/layout';
import { textAt } from '#shared/json/spans';
import { dig, tryParse } from '#shared/json/value';
import { answerIn } from '#shared/wire/answer';
import { overrideHeaders, type Header } from '#shared/wire/http-head';
import type { ListKind } from '#shared/wire/lists';
import { describeRpcError, isRefusal, kindOf } from '#shared/wire/message';
import { replyFailure } from '../../client/channel';
import { definitionsIn, listedIn } from '../../model/views/catalog';
import { FailureError, maskedFailure } from '../../system/failure';
import type { Session } from '../session/session';

const LISTING_WAIT_MS = 10_000;

export interface ExactAnswer {
  json?: string;
  /** `unanswered` is a server that said nothing, and `wrong` one whose answer is an error. */
  status: 'ok' | 'wrong' | 'unanswered';
  /** With its secrets masked. */
  failure?: Failure;
}

export function exactMethods(session: Session) {
  const failing = (status: ExactAnswer['status'], failure: Failure, json?: string): ExactAnswer => ({
    json,
    status,
    failure: maskedFailure(failure, session.vault.mask),
  });

  function listing(serverId: string, kind: ListKind, patience?: AbortSignal) {
    return session.sending({ callId: kind, serverId }, async (connection, { signal, onProgress }) => {
      const { pages, problem } = await connection.list(kind, patience ?? signal, (progress) =>
        onProgress?.({ progress }),
      );
      return { pages, problem, listed: listedIn(kind, pages, connection.channel.mirrorsHeaders) };
    });
  }

  return {
    /** Every page. `json` is one array of the definitions, and is made only when it is read. */
    async list(serverId: string, kind: ListKind): Promise<ExactAnswer & { entries: Entry[] }> {
      const { pages, problem, listed } = await listing(serverId, kind);
      return {
        ...(problem
          ? failing(problem.reply.type === 'unanswered' ? 'unanswered' : 'wrong', problem.failure)
          : { status: 'ok' }),
        entries: Array.from(listed.values(), ({ entry }) => entry),
        get json() {
          return pages.length > 0 ? arrayText(definitionsIn(kind, pages)) : undefined;
        },
      };
    },

    /** The tool's definition says which headers to mirror, and whether to start a task. */
    async toolRequest(
      serverId: string,
      name: string,
      args: string,
      warn: (text: string) => void,
    ): Promise<CallRequest> {
      const patience = AbortSignal.timeout(LISTING_WAIT_MS);
      const tool = (await listing(serverId, 'tools', patience)).listed.get(name);
      if (patience.aborted)
        warn(`tools/list took over ${formatDuration(LISTING_WAIT_MS)}, so the call goes ahead without it.`);
      if (tool?.entry.rejected) {
        const message = session.vault.mask(`${name}: ${tool.entry.problem} "wirelens send" can still try it.`);
        throw new FailureError({ message, cause: 'refused' });
      }
      const { channel, capabilities } = session.server(serverId).connection;
      const runsTasks = !channel.modern && dig(capabilities, 'tasks', 'requests', 'tools', 'call') !== undefined;
      const task = runsTasks && dig(tool?.value, 'execution', 'taskSupport') === 'required' ? '{}' : undefined;
      const params = objectText({ name: quote(name), arguments: compactJson(args), task });
      return { callId: name, serverId, method: 'tools/call', params };
    },

    /** `json` is the final result or error. */
    async callExactly(request: CallRequest): Promise<ExactAnswer> {
      const { method, reply } = await session.call(request);
      if (reply.type === 'unanswered') return failing('unanswered', reply.failure);
      if (reply.type === 'sent') return { status: 'ok' };
      const place = answerIn(method, reply.value);
      if (!('path' in place)) {
        const status = 'status' in place ? `: its task is ${place.status}` : '';
        return failing('wrong', { message: `The call ended with no result${status}.` });
      }
      const json = textAt(reply.text, ...place.path) ?? reply.text;
      if (place.type === 'error') {
        const message = `The server refused the call: ${describeRpcError(place.value)}`;
        return failing('wrong', { ...replyFailure(reply, method), message }, json);
      }
      const isError = dig(place.value, 'isError') === true;
      return isError ? failing('wrong', { message: 'The tool reported an error.' }, json) : { status: 'ok', json };
    },

    /** Adds what `message` lacks. `own` replace the headers that it would get. `json` is the whole response. */
    async sendExactly(serverId: string, message: string, own: Header[]): Promise<ExactAnswer> {
      const reply = await session.sending({ callId: 'send', serverId }, async (connection, { signal }) => {
        const { channel, recorder } = connection;
        if (channel.mirrorsHeaders && dig(tryParse(message), 'method') === 'tools/call') await connection.list('tools');
        const text = channel.complete(recorder.vault.fillJson(message.trim()));
        const value = tryParse(text);
        const headers = overrideHeaders(channel.headersFor(text, value), own);
        return channel.send(text, { headers, signal, expectsAnswer: kindOf(value) === undefined });
      });
      if (reply.type === 'unanswered')
        return failing((reply.http?.status ?? 0) >= 400 ? 'wrong' : 'unanswered', reply.failure);
      if (reply.type === 'sent') return { status: 'ok' };
      const isWrong = isRefusal(reply.value) || dig(reply.value, 'result', 'isError') === true;
      return { status: isWrong ? 'wrong' : 'ok', json: reply.text };
    },
  };
}
