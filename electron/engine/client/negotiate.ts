// Finds out which revision a server speaks, on a transport that is already open.
import { asObject, asString, asStrings, dig, isObject, type JsonObject } from '#shared/json/value';
import type { FlawCode } from '#shared/wire/flaws';
import { mediaTypeOf } from '#shared/wire/http-head';
import { ERROR_CODE, isModern, MODERN_REVISION, NEWEST_LEGACY_REVISION, REVISIONS } from '#shared/wire/revisions';
import { StreamableHttp } from '../net/transports/streamable-http';
import { FailureError } from '../system/failure';
import { settlesWithin } from '../system/waiting';
import { errorOf, replyFailure, resultOf, type Channel } from './channel';
import { clientCapabilities, clientInfo } from './envelope';
import type { Reply } from './peer';

/** How long a server may ignore the probe before it is tried the older way too. */
const PROBE_SILENCE_MS = 2000;
/** An HTTP server that has just woken answers both at once, in either order. */
const PROBE_BEHIND_MS = 300;
/** These spoil the first reply on a pipe whatever it answers, so going on would hide what every host meets. */
const FLAWS_OF_THE_PIPE = new Set<FlawCode>([
  'bom',
  'utf16',
  'shared-line',
  'colour',
  'length-header',
  'no-newline',
  'stderr',
]);

export interface Opening {
  revision: string;
  capabilities: JsonObject;
}

/** Opens a connection its own way, in place of the negotiation. */
export type Handshake = (channel: Channel) => Promise<Opening>;

/** Lets a replay introduce itself as its fixture's client did, and see each reply. */
interface Introduction {
  params?: (own: string) => string;
  onReply?: (reply: Reply) => void;
}

/** The server did not open the connection. `reply` tells whether another transport or a restart might. */
export class RefusedError extends FailureError {
  constructor(
    readonly reply: Reply,
    readonly method: string,
  ) {
    super(replyFailure(reply, method));
  }
}

/** Statuses that say that no MCP server is there, or that it was not reached. */
const NOT_A_REFUSAL = [404, 405, 407, 408];

/** Whether `error`, or what caused it, is an MCP server's own refusal to open the connection. */
export function isServerRefusal(error: unknown): boolean {
  if (!(error instanceof RefusedError)) return error instanceof Error && isServerRefusal(error.cause);
  const { type, http: { status = 200, headers = [] } = {} } = error.reply;
  if (NOT_A_REFUSAL.includes(status) || mediaTypeOf(headers) === 'text/html') return false;
  return type === 'response' || (status >= 400 && status < 500);
}

const opening = (revision: string, reply: Reply): Opening => ({
  revision,
  capabilities: asObject(dig(resultOf(reply), 'capabilities')),
});

const refusesRevision = (reply: Reply): boolean => dig(errorOf(reply), 'code') === ERROR_CODE.unsupportedRevision;

const offeredRevisions = (reply: Reply): string[] =>
  asStrings(
    refusesRevision(reply) ? dig(errorOf(reply), 'data', 'supported') : dig(resultOf(reply), 'supportedVersions'),
  );

function discover(channel: Channel, revision: string, signal?: AbortSignal): Promise<Reply> {
  channel.revision = revision;
  return channel.request('server/discover', undefined, { signal, uncancellable: true });
}

function requestInitialize(
  channel: Channel,
  protocolVersion: string,
  { signal, params: introduce }: Introduction & { signal?: AbortSignal },
): Promise<Reply> {
  const { options } = channel;
  channel.revision = undefined;
  const capabilities = clientCapabilities(options, protocolVersion);
  const params = JSON.stringify({ protocolVersion, capabilities, clientInfo: clientInfo(options) });
  return channel.request('initialize', introduce?.(params) ?? params, { signal, uncancellable: true });
}

async function finishInitialize(
  channel: Channel,
  reply: Reply,
  offered: string,
  { onReply }: Introduction = {},
): Promise<Opening> {
  if (!isObject(resultOf(reply))) throw new RefusedError(reply, 'initialize');
  onReply?.(reply);
  const revision = asString(dig(resultOf(reply), 'protocolVersion')) ?? offered;
  if (channel.options.protocol !== 'auto' && revision !== offered) {
    throw new FailureError({
      message: `The server answered with revision ${revision}, but the connection is pinned to ${offered}.`,
      hint: `Pin ${revision}, or let Wirelens detect the revision.`,
      cause: 'revision',
    });
  }
  // A server that answers `initialize` is in the older era, whatever date it names.
  channel.revision = isModern(revision) ? offered : revision;
  const { transport } = channel.peer;
  if (transport instanceof StreamableHttp) transport.revision = channel.revision;
  const acknowledged = await channel.notify('notifications/initialized');
  onReply?.(acknowledged);
  return opening(channel.revision, reply);
}

export async function initialize(
  channel: Channel,
  revision: string = NEWEST_LEGACY_REVISION,
  introduction: Introduction = {},
): Promise<Opening> {
  return finishInitialize(channel, await requestInitialize(channel, revision, introduction), revision, introduction);
}

/** The server has been silent. It may be an older one that ignores the probe, or a new one that starts slowly. */
async function raceBothEras(channel: Channel, probe: Promise<Reply>, dropProbe: () => void): Promise<Opening> {
  channel.recorder.note('There is no answer to server/discover yet, so initialize is sent as well.');
  const dropOthers = new AbortController();
  const { transport } = channel.peer;
  const overHttp = transport instanceof StreamableHttp;
  // Older servers allow a ping this early. A server of both eras settles on the new one when it reads this ping's
  // `_meta`, and would otherwise be moved to the older era by the `initialize` behind it.
  if (!overHttp) void channel.request('ping', undefined, { signal: dropOthers.signal, uncancellable: true });
  const initialized = requestInitialize(channel, NEWEST_LEGACY_REVISION, { signal: dropOthers.signal });
  const discovered = probe.then((reply) => (offeredRevisions(reply).includes(MODERN_REVISION) ? reply : initialized));
  const reply = await Promise.race([
    discovered,
    initialized.then(async (answer) =>
      refusesRevision(answer) || (overHttp && (await settlesWithin(probe, PROBE_BEHIND_MS))) ? discovered : answer,
    ),
  ]);
  dropOthers.abort();
  dropProbe();
  if (reply === (await initialized)) return finishInitialize(channel, reply, NEWEST_LEGACY_REVISION);
  if (overHttp) transport.sessionId = undefined;
  channel.revision = MODERN_REVISION;
  return opening(MODERN_REVISION, reply);
}

/** Whether `initialize` would fare no better than the probe, which got no answer. */
function isHopeless({ peer }: Channel, reply: Reply & { type: 'unanswered' }): boolean {
  if (!peer.transport || reply.row === 0) return true;
  if (peer.transport.kind !== 'http') return !reply.flaw || FLAWS_OF_THE_PIPE.has(reply.flaw);
  // A sign-in has failed, and the person must not be asked twice.
  return !reply.http && (reply.status === 401 || reply.status === 403);
}

async function detect(channel: Channel, hurry?: Promise<void>): Promise<Opening> {
  const dropProbe = new AbortController();
  const probe = discover(channel, MODERN_REVISION, dropProbe.signal);
  const answered = channel.peer.answersWithin(probe, Math.min(PROBE_SILENCE_MS, channel.options.timeoutMs / 2));
  if (!(await (hurry ? Promise.race([answered, hurry]) : answered)) && channel.peer.transport) {
    return raceBothEras(channel, probe, () => dropProbe.abort());
  }
  let reply = await probe;
  // A refusal that lists the very revision it refuses asks for one more try.
  if (refusesRevision(reply) && offeredRevisions(reply).includes(MODERN_REVISION))
    reply = await discover(channel, MODERN_REVISION);
  const offered = offeredRevisions(reply);
  if (resultOf(reply) !== undefined && offered.includes(MODERN_REVISION)) return opening(MODERN_REVISION, reply);
  const legacy = REVISIONS.find((revision) => !isModern(revision) && offered.includes(revision));
  const code = dig(errorOf(reply), 'code');
  const modernRefusal =
    code === ERROR_CODE.headerMismatch || code === ERROR_CODE.missingCapability || (refusesRevision(reply) && !legacy);
  if (modernRefusal || (reply.type === 'unanswered' && isHopeless(channel, reply)))
    throw new RefusedError(reply, 'server/discover');
  if (resultOf(reply) !== undefined && !legacy)
    channel.recorder.note('The result of server/discover names no known revision, so initialize is tried.');
  return initialize(channel, legacy);
}

/** `hurry` ends the wait for the probe alone early. */
export async function negotiate(channel: Channel, hurry?: Promise<void>): Promise<Opening> {
  const { protocol } = channel.options;
  if (protocol === 'auto') return channel.peer.transport?.kind === 'sse' ? initialize(channel) : detect(channel, hurry);
  if (!isModern(protocol)) return initialize(channel, protocol);
  const reply = await discover(channel, protocol);
  if (!isObject(resultOf(reply))) throw new RefusedError(reply, 'server/discover');
  return opening(protocol, reply);
}
