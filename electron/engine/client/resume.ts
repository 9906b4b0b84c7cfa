// Continues a stateful HTTP session from what a recording says of it.
import { asObject, dig, type JsonObject } from '#shared/json/value';
import type { ServerConfig, ServerOptions } from '#shared/servers/config';
import { isModern, NEWEST_LEGACY_REVISION } from '#shared/wire/revisions';
import type { Conversation } from '../model/index/conversation';
import type { Log } from '../model/log';
import { responseOf } from '../model/payloads';
import type { StreamableHttp } from '../net/transports/streamable-http';
import { recallSessionIds } from '../recording/masking/session-ids';
import { FailureError } from '../system/failure';
import type { Channel } from './channel';
import type { Opening } from './negotiate';

export interface ServerSession extends Opening {
  sessionId: string;
  /** The recorded connection that had it last. */
  connection?: number;
  /** Where the session was begun, if that is known. Its id goes nowhere else. */
  urlOrigin?: string;
  /** The person gave the id, and no recording vouches for it. */
  supplied?: boolean;
  lastId: number;
  /** How far the GET stream had got. */
  lastEventId?: string;
  /** How far the streams of unanswered calls had got. */
  interrupted: string[];
}

/** When the handshake was not seen, every list is worth asking for. */
const UNKNOWN_CAPABILITIES: JsonObject = { tools: {}, resources: {}, prompts: {} };

const TARGET_KINDS = { url: 'a URL', stdio: 'a command', module: 'a module', demo: 'the demo' };

/** The newest of these connections that its server accepted. */
export const lastOpened = (conversations: Conversation[]): Conversation | undefined =>
  conversations.findLast(({ transport, openingRow }) => transport !== undefined || openingRow > 0);

export const isResumable = (conversation: Conversation | undefined): conversation is Conversation =>
  conversation?.sessionId !== undefined &&
  !conversation.sessionEnded &&
  conversation.transport === 'http' &&
  !isModern(conversation.revision);

/** What a person who resumes must know when the server's state does not carry over. */
export function freshStartNote(earlier: Conversation, { target }: ServerConfig): string | undefined {
  const before = earlier.server.target.kind;
  if (before !== target.kind)
    return `The recording was made with ${TARGET_KINDS[before]}, and this is ${TARGET_KINDS[target.kind]}, so nothing carries over.`;
  if (target.kind !== 'url') return 'The server is started as a new process, so its state is new.';
  return earlier.sessionEnded || earlier.transport === 'sse'
    ? 'The earlier session has ended, so this is a new one.'
    : undefined;
}

/** Throws if the file is from another machine, which alone knows the session's id. */
export function recordedSession(log: Log, conversation: Conversation): ServerSession {
  const { urlOrigin, lastId, getStream, interrupted, openingRow } = conversation;
  const capabilities = dig(responseOf(log, openingRow)?.value, 'result', 'capabilities');
  return {
    sessionId: recallSessionIds(conversation.sessionId ?? ''),
    connection: conversation.number,
    revision: conversation.revision ?? NEWEST_LEGACY_REVISION,
    capabilities: openingRow ? asObject(capabilities) : UNKNOWN_CAPABILITIES,
    urlOrigin,
    lastId,
    lastEventId: getStream.lastEventId && recallSessionIds(getStream.lastEventId),
    interrupted: Array.from(interrupted.values(), ({ stream }) => recallSessionIds(stream?.lastEventId ?? '')),
  };
}

/** A session that another client began. */
export const foreignSession = (sessionId: string, { protocol }: ServerOptions): ServerSession => ({
  sessionId,
  supplied: true,
  revision: protocol === 'auto' || isModern(protocol) ? NEWEST_LEGACY_REVISION : protocol,
  capabilities: UNKNOWN_CAPABILITIES,
  // Far from the ids that the other client will use, since none may come twice in a session.
  lastId: 1e6 + Math.floor(Math.random() * 1e6) * 1000,
  interrupted: [],
});

export async function rejoin(channel: Channel, transport: StreamableHttp, session: ServerSession): Promise<Opening> {
  const { origin } = transport.client.url;
  if (session.urlOrigin !== undefined && session.urlOrigin !== origin) {
    throw new FailureError({
      message: `The session belongs to ${session.urlOrigin}, so its id is not sent to ${origin}.`,
      hint: 'Use that address, or start a new session.',
      cause: 'session-lost',
    });
  }
  transport.sessionId = session.sessionId;
  transport.sessionSupplied = session.supplied ?? false;
  channel.revision = transport.revision = session.revision;
  channel.lastId = session.lastId;
  channel.peer.transport = transport;
  await transport.restoreCookies();
  const reply = await channel.request('ping');
  if (reply.type === 'unanswered') throw new FailureError(reply.failure);
  return session;
}
