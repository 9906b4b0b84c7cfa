// What no rule demands, but a person who deploys the server wants to know.
import type { Advice } from '#shared/api/check';
import { headerItems, headerValue, overrideHeaders, type Header } from '#shared/wire/http-head';
import { got, requireOwnStatus, served, statusOf, runProbe, type ProbeAnswer, type ProbeResult } from './expect';
import { FOREIGN_HOST } from './probe';
import type { ProbeClient } from './probe-client';

async function foreignHost(client: ProbeClient): Promise<ProbeResult> {
  client.purpose = 'a foreign Host';
  const what = `A request with Host: ${FOREIGN_HOST}`;
  const answer = await client.askControl({ headers: { Host: FOREIGN_HOST } });
  requireOwnStatus(what, answer, 403);
  const detail = served(answer)
    ? 'A server on localhost should accept only its own names, so that a web page cannot reach it by DNS rebinding.'
    : 'A foreign Host is refused, which guards against DNS rebinding.';
  return { outcome: served(answer) ? 'note' : 'passed', detail: `${got(what, answer)} ${detail}`, row: answer.row };
}

const itemsOf = ({ http }: ProbeAnswer, name: string): string[] => headerItems(http?.headers ?? [], name);

/** A wildcard stands for every name but Authorization. */
const lacking = (names: string[], allowed: string[]): string[] =>
  names.filter((name) => !allowed.includes(name) && (name === 'authorization' || !allowed.includes('*')));

const allows = (answer: ProbeAnswer, origin: string): boolean =>
  ['*', origin].includes(headerValue(answer.http?.headers ?? [], 'access-control-allow-origin') ?? '');

/** The headers for which a browser asks permission. */
function corsHeaderNames(client: ProbeClient, usual: Header[]): string[] {
  const names = usual
    .map(([name]) => name.toLowerCase())
    .filter((name) => !/^(?:host|user-agent|accept|origin|cookie)$/.test(name));
  return [
    ...new Set([...names, ...(client.modern ? ['mcp-protocol-version', 'mcp-method', 'mcp-name'] : [])]),
  ].toSorted();
}

async function browserClient(client: ProbeClient, origin: string): Promise<ProbeResult> {
  const blocked = ({ row }: ProbeAnswer, why: string): ProbeResult => ({
    outcome: 'note',
    detail: `A page at ${origin} would not work. ${why}`,
    row,
  });
  client.purpose = 'a browser client';
  const usual = await client.usualHeaders();
  const names = corsHeaderNames(client, usual);
  const preflight = await client.askHead('OPTIONS', [
    ['Origin', origin],
    ['Access-Control-Request-Method', 'POST'],
    ['Access-Control-Request-Headers', names.join(',')],
  ]);
  requireOwnStatus('The preflight', preflight, 401, 403, 501);
  if (statusOf(preflight) >= 300)
    return blocked(
      preflight,
      `${got('The CORS preflight', preflight)} Answer OPTIONS with 204 and the Access-Control-Allow headers, without asking for a token.`,
    );
  if (!allows(preflight, origin))
    return blocked(preflight, 'Name it in the Access-Control-Allow-Origin of the preflight.');
  const refused = lacking(names, itemsOf(preflight, 'access-control-allow-headers'));
  if (refused.length > 0) return blocked(preflight, `Add ${refused.join(', ')} to Access-Control-Allow-Headers.`);

  const answer = await client.askControl({ headers: { Origin: origin } });
  requireOwnStatus('Its request', answer, 403);
  if (!served(answer))
    return blocked(answer, `${got('Its request', answer)} Add it to the origins that the server accepts.`);
  // On HTTP+SSE the answers come on the stream.
  const read =
    client.transport === 'sse'
      ? await client.askHead(
          'GET',
          overrideHeaders(usual, [
            ['Accept', 'text/event-stream'],
            ['Origin', origin],
          ]),
        )
      : answer;
  if (!allows(read, origin))
    return blocked(read, 'Send Access-Control-Allow-Origin with every response, not only the preflight.');
  if (client.stateful && lacking(['mcp-session-id'], itemsOf(answer, 'access-control-expose-headers')).length > 0)
    return blocked(answer, 'It cannot read its session id. Add Mcp-Session-Id to Access-Control-Expose-Headers.');
  return {
    outcome: 'passed',
    detail: `A page at ${origin} would work: the preflight allows ${names.join(', ')}, and the page can read the answers.`,
    row: preflight.row,
  };
}

function deployment({ transport, stateful }: ProbeClient): ProbeResult {
  if (transport === 'sse')
    return {
      outcome: 'note',
      detail:
        'HTTP+SSE is deprecated, and ties each client to one instance by a stream that must stay open. Migrate to Streamable HTTP.',
    };
  if (stateful)
    return {
      outcome: 'note',
      detail:
        'The server keeps sessions. With several instances it needs sticky routing by Mcp-Session-Id or a shared session store, and a restart may end every session.',
    };
  return {
    outcome: 'passed',
    detail:
      transport === 'http'
        ? 'The server keeps no session, so any instance can answer any request. It scales behind a plain load balancer.'
        : 'Each client starts its own copy of the server, on its own machine. To share one between clients, serve it over Streamable HTTP.',
  };
}

export async function adviceFor(client: ProbeClient, origin: string | undefined): Promise<Advice[]> {
  const { revision, overHttp } = client;
  const advice: Advice[] = [];
  const add = (topic: Advice['topic'], title: string, found: ProbeResult) =>
    advice.push({ topic, title, revision, ...found });
  if (overHttp) add('host', 'Foreign Host', await runProbe(() => foreignHost(client)));
  if (origin !== undefined) {
    const unreachable: ProbeResult = { outcome: 'note', detail: 'A page cannot reach a server that is not on HTTP.' };
    add('browser', 'Browser client', overHttp ? await runProbe(() => browserClient(client, origin)) : unreachable);
  }
  add('deployment', 'Deployment', deployment(client));
  return advice;
}
