import { headerValue, overrideHeaders } from '#shared/wire/http-head';
import { ERROR_CODE, NEWEST_LEGACY_REVISION } from '#shared/wire/revisions';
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
  probeResult,
  type ProbeAnswer,
  type ProbeResult,
} from './expect';
import { FOREIGN_HOST, FUTURE_REVISION, inventedName, inventedUri, PAST_REVISION, type Probe } from './probe';
import type { ProbeClient } from './probe-client';

/** Limits a probe to Streamable HTTP. */
const streamable =
  (probe: Probe): Probe =>
  async (client) =>
    client.transport === 'http' ? probe(client) : undefined;

export const foreignOrigin: Probe = async (client) => {
  if (!client.overHttp) return undefined;
  const origin = `https://${FOREIGN_HOST}`;
  const what = `A request with Origin: ${origin}`;
  const answer = await client.askControl({ headers: { Origin: origin } });
  requireOwnStatus(what, answer, 403);
  return client.revision >= NEWEST_LEGACY_REVISION
    ? expectStatus(what, answer, 403)
    : judge(!served(answer), what, answer, 'a refusal');
};

export const versionHeader = streamable(async (client) =>
  expectStatus(
    `A request with MCP-Protocol-Version: ${PAST_REVISION}`,
    await client.askControl({ headers: { 'MCP-Protocol-Version': PAST_REVISION } }),
    400,
  ),
);

const expectMismatch = (what: string, answer: ProbeAnswer): ProbeResult =>
  expectError(what, answer, ERROR_CODE.headerMismatch, 400);

/** Asks for something that does not exist, with `name` as its `Mcp-Name`. Without a method that takes one, there is no such part. */
function namePart(client: ProbeClient, what: string, name: string | undefined): (() => Promise<ProbeResult>)[] {
  const { resources, prompts, tools } = client.capabilities;
  if (!resources && !prompts && !tools) return [];
  const method = resources ? 'resources/read' : prompts ? 'prompts/get' : 'tools/call';
  const params = resources ? { uri: inventedUri() } : { name: inventedName() };
  return [
    async () => {
      await client.control();
      return expectMismatch(what, await client.ask(method, { params, headers: { 'Mcp-Name': name } }));
    },
  ];
}

export const headerMismatch = streamable((client) =>
  everyPart([
    async () =>
      expectMismatch(
        'An Mcp-Method that contradicts the body',
        await client.askControl({ headers: { 'Mcp-Method': 'resources/templates/list' } }),
      ),
    async () => {
      const what = 'An MCP-Protocol-Version that contradicts the body';
      const answer = await client.askControl({ headers: { 'MCP-Protocol-Version': FUTURE_REVISION } });
      // The header's revision is unsupported as well, and nothing says which of the two errors comes first.
      return codeOf(answer) === ERROR_CODE.unsupportedRevision
        ? expectStatus(what, answer, 400)
        : expectMismatch(what, answer);
    },
    ...namePart(client, 'An Mcp-Name that contradicts the body', inventedName()),
  ]),
);

export const headerMissing = streamable((client) =>
  everyPart([
    async () =>
      expectMismatch('A request without Mcp-Method', await client.askControl({ headers: { 'Mcp-Method': undefined } })),
    ...namePart(client, 'A request without Mcp-Name', undefined),
  ]),
);

export const legacyLeftovers = streamable(async (client) => {
  const opening = await client.offer(NEWEST_LEGACY_REVISION);
  if (served(opening)) return undefined;
  requireOwnStatus('initialize', opening);
  return everyPart([
    async () => {
      const answer = await client.askControl({ headers: { 'Mcp-Session-Id': inventedName() } });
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
      const headers = overrideHeaders(await client.usualHeaders(), [['Accept', 'text/event-stream']]);
      return expectStatus('A GET', await client.askHead('GET', headers), 405);
    },
  ]);
});

export const sessionMissing: Probe = async (client) => {
  if (!client.stateful) return undefined;
  const what = 'A request without the session id';
  const answer = await client.askControl({ headers: { 'Mcp-Session-Id': undefined } });
  return served(answer) ? probeResult('passed', what, answer) : expectStatus(what, answer, 400);
};

export const sessionEnded: Probe = async (client) => {
  if (!client.stateful) return undefined;
  const headers = (await client.usualHeaders()).filter(([name]) => name !== 'Content-Type');
  const deleted = await client.askHead('DELETE', headers);
  if (statusOf(deleted) >= 300) throw new Unclear(`${got('DELETE', deleted)} The session did not end.`, deleted.row);
  try {
    return expectStatus('A request in a session that DELETE had ended', await client.askControl({ headers: {} }), 404);
  } finally {
    await client.dropSession();
  }
};

export const badToken: Probe = async (client) => {
  if (!/^bearer /i.test(headerValue(await client.usualHeaders(), 'authorization') ?? '')) return undefined;
  const anonymous = await client.askControl({ headers: { Authorization: undefined } });
  if (statusOf(anonymous) !== 401)
    throw new Unclear(
      `${got('A request without a token', anonymous)} The server may not use MCP authorization.`,
      anonymous.row,
    );
  const what = 'A request with a placeholder token';
  const answer = await client.askControl({ headers: { Authorization: `Bearer ${inventedName()}` } });
  requireOwnStatus(what, answer, 401, 403);
  return judge(statusOf(answer) === 401, what, answer, 'HTTP 401');
};
