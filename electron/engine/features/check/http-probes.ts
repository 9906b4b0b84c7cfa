import { headerValue, overrideHeaders } from '#shared/wire/http-head';
import { ERROR_CODE, NEWEST_LEGACY_REVISION } from '#shared/wire/revisions';
import type { Bench } from './bench';
import { FOREIGN_HOST, FUTURE_REVISION, inventedName, inventedUri, PAST_REVISION, type Probe } from './probe';
import {
  codeOf,
  everyPart,
  expectError,
  expectStatus,
  got,
  judge,
  requireOwnStatus,
  served,
  statusOf,
  Unclear,
  verdict,
  type Answer,
  type Verdict,
} from './verdict';

/** Limits a probe to Streamable HTTP. */
const streamable =
  (probe: Probe): Probe =>
  async (bench) =>
    bench.transport === 'http' ? probe(bench) : undefined;

export const foreignOrigin: Probe = async (bench) => {
  if (!bench.overHttp) return undefined;
  const origin = `https://${FOREIGN_HOST}`;
  const what = `A request with Origin: ${origin}`;
  const answer = await bench.askControl({ headers: { Origin: origin } });
  requireOwnStatus(what, answer, 403);
  return bench.revision >= NEWEST_LEGACY_REVISION
    ? expectStatus(what, answer, 403)
    : judge(!served(answer), what, answer, 'a refusal');
};

export const versionHeader = streamable(async (bench) =>
  expectStatus(
    `A request with MCP-Protocol-Version: ${PAST_REVISION}`,
    await bench.askControl({ headers: { 'MCP-Protocol-Version': PAST_REVISION } }),
    400,
  ),
);

const expectMismatch = (what: string, answer: Answer): Verdict =>
  expectError(what, answer, ERROR_CODE.headerMismatch, 400);

/** Asks for something that does not exist, with `name` as its `Mcp-Name`. Without a method that takes one, there is no such part. */
function namePart(bench: Bench, what: string, name: string | undefined): (() => Promise<Verdict>)[] {
  const { resources, prompts, tools } = bench.capabilities;
  if (!resources && !prompts && !tools) return [];
  const method = resources ? 'resources/read' : prompts ? 'prompts/get' : 'tools/call';
  const params = resources ? { uri: inventedUri() } : { name: inventedName() };
  return [
    async () => {
      await bench.control();
      return expectMismatch(what, await bench.ask(method, { params, headers: { 'Mcp-Name': name } }));
    },
  ];
}

export const headerMismatch = streamable((bench) =>
  everyPart([
    async () =>
      expectMismatch(
        'An Mcp-Method that contradicts the body',
        await bench.askControl({ headers: { 'Mcp-Method': 'resources/templates/list' } }),
      ),
    async () => {
      const what = 'An MCP-Protocol-Version that contradicts the body';
      const answer = await bench.askControl({ headers: { 'MCP-Protocol-Version': FUTURE_REVISION } });
      // The header's revision is unsupported as well, and nothing says which of the two errors comes first.
      return codeOf(answer) === ERROR_CODE.unsupportedRevision
        ? expectStatus(what, answer, 400)
        : expectMismatch(what, answer);
    },
    ...namePart(bench, 'An Mcp-Name that contradicts the body', inventedName()),
  ]),
);

export const headerMissing = streamable((bench) =>
  everyPart([
    async () =>
      expectMismatch('A request without Mcp-Method', await bench.askControl({ headers: { 'Mcp-Method': undefined } })),
    ...namePart(bench, 'A request without Mcp-Name', undefined),
  ]),
);

export const legacyLeftovers = streamable(async (bench) => {
  const opening = await bench.offer(NEWEST_LEGACY_REVISION);
  if (served(opening)) return undefined;
  requireOwnStatus('initialize', opening);
  return everyPart([
    async () => {
      const answer = await bench.askControl({ headers: { 'Mcp-Session-Id': inventedName() } });
      const echoed = headerValue(answer.http?.headers ?? [], 'mcp-session-id') !== undefined;
      if (echoed)
        return {
          outcome: 'failed',
          detail: 'The server has no 2025 revision, yet it sent an Mcp-Session-Id.',
          row: answer.row,
        };
      const what = 'A request with an Mcp-Session-Id';
      requireOwnStatus(what, answer);
      return judge(served(answer), what, answer, 'a result, with the header ignored');
    },
    async () => {
      const headers = overrideHeaders(await bench.usualHeaders(), [['Accept', 'text/event-stream']]);
      return expectStatus('A GET', await bench.askHead('GET', headers), 405);
    },
  ]);
});

export const sessionMissing: Probe = async (bench) => {
  if (!bench.stateful) return undefined;
  const what = 'A request without the session id';
  const answer = await bench.askControl({ headers: { 'Mcp-Session-Id': undefined } });
  return served(answer) ? verdict('passed', what, answer) : expectStatus(what, answer, 400);
};

export const sessionEnded: Probe = async (bench) => {
  if (!bench.stateful) return undefined;
  const headers = (await bench.usualHeaders()).filter(([name]) => name !== 'Content-Type');
  const deleted = await bench.askHead('DELETE', headers);
  if (statusOf(deleted) >= 300) throw new Unclear(`${got('DELETE', deleted)} The session did not end.`, deleted.row);
  try {
    return expectStatus('A request in a session that DELETE had ended', await bench.askControl({ headers: {} }), 404);
  } finally {
    await bench.dropSession();
  }
};

export const badToken: Probe = async (bench) => {
  if (!/^bearer /i.test(headerValue(await bench.usualHeaders(), 'authorization') ?? '')) return undefined;
  const anonymous = await bench.askControl({ headers: { Authorization: undefined } });
  if (statusOf(anonymous) !== 401)
    throw new Unclear(
      `${got('A request without a token', anonymous)} The server may not use MCP authorization.`,
      anonymous.row,
    );
  const what = 'A request with a placeholder token';
  const answer = await bench.askControl({ headers: { Authorization: `Bearer ${inventedName()}` } });
  requireOwnStatus(what, answer, 401, 403);
  return judge(statusOf(answer) === 401, what, answer, 'HTTP 401');
};
