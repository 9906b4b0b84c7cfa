// Opens the transport that a server needs and negotiates on it, with each attempt in the log.
import type { Failure } from '#shared/api/servers';
import { dig } from '#shared/json/value';
import { DEFAULT_TIMEOUT_MS, type ServerConfig, type TargetOf } from '#shared/servers/config';
import { messagesIn } from '#shared/wire/message';
import { ERROR_CODE, isModern } from '#shared/wire/revisions';
import { HttpClient } from '../net/http/client';
import { withSuggestion } from '../net/http/diagnose';
import { startChild, type Child } from '../net/transports/child';
import { LegacySse } from '../net/transports/legacy-sse';
import { openStdio } from '../net/transports/stdio';
import { StreamableHttp } from '../net/transports/streamable-http';
import type { Receiver, Transport } from '../net/transports/transport';
import { failed, FailureError, failureOf } from '../system/failure';
import type { Authorizer } from './auth/authorizer';
import { errorOf, type Channel } from './channel';
import { initialize, negotiate, RefusedError, type Handshake, type Opening } from './negotiate';
import { PrintedUrl, type Offer } from './printed-url';
import { rejoin, type ServerSession } from './resume';

export interface OpenOptions {
  /** A session to continue, in place of a handshake. */
  resume?: ServerSession;
  handshake?: Handshake;
  /** The server's process, if it has been started already. */
  child?: Promise<Child>;
  /**
   * A command has printed a URL, and stays silent on stdio. With `wait` it is left running for as long as it takes, so
   * that the URL can be used. Otherwise opening fails: at once if the offer is sure, or else at the timeout.
   */
  onOffer?: (offer: Offer) => 'wait' | void;
}

interface Opener extends OpenOptions {
  config: ServerConfig;
  channel: Channel;
  receiver: Receiver;
  auth?: Authorizer;
  /** Takes charge of something that must be closed with the connection. Throws if that has closed meanwhile. */
  own<T extends Pick<Transport, 'close'>>(resource: T): Promise<T>;
}

/** Opens a command, and watches whether it announces a URL in place of answering. */
async function openCommand(opener: Opener, target: TargetOf<'stdio'>): Promise<Opening> {
  const { channel, receiver } = opener;
  const { peer, recorder } = channel;
  let offered: Failure | undefined;
  let givenUp = false;
  const printed = new PrintedUrl(recorder.vault.mask, (printedOffer) => {
    // Whoever raises the timeout has said that the server is slow.
    const offer = { ...printedOffer, sure: printedOffer.sure && channel.options.timeoutMs <= DEFAULT_TIMEOUT_MS };
    offered = offer.failure;
    recorder.note(offered.message);
    if (opener.onOffer?.(offer) === 'wait') void peer.holding(opening.catch(() => {}));
    else if ((givenUp = offer.sure)) peer.failTimed(offered);
  });
  const watching: Receiver = {
    ...receiver,
    onMessage(content) {
      if (messagesIn(content.value).length === 0) printed.read(content.text);
      else {
        printed.stop();
        offered = undefined;
      }
      receiver.onMessage(content);
    },
    onAside(content, flaw) {
      printed.read(content.text);
      receiver.onAside(content, flaw);
    },
  };
  const opening = openPipes({ ...opener, receiver: watching }, target, printed.hurry);
  try {
    return await opening;
  } catch (error) {
    const timedOut =
      error instanceof RefusedError && error.reply.type === 'unanswered' && error.reply.reason === 'timeout';
    if (!offered || !(givenUp || timedOut)) throw error;
    await peer.transport?.close(true);
    throw new FailureError(offered);
  } finally {
    printed.stop();
  }
}

async function openPipes(
  opener: Opener,
  target: TargetOf<'stdio' | 'module' | 'demo'>,
  hurry?: Promise<void>,
): Promise<Opening> {
  const { channel, receiver, config } = opener;
  const start = async (child?: Promise<Child>) => {
    const args = [config.options, channel.recorder, receiver] as const;
    channel.peer.transport = await opener.own(
      await (target.kind === 'stdio'
        ? openStdio(target, await (child ?? startChild(target)), ...args)
        : (await import('../net/transports/memory')).openMemory(target, ...args)),
    );
  };
  await start(opener.child);
  if (opener.handshake) return opener.handshake(channel);
  try {
    return await negotiate(channel, hurry);
  } catch (error) {
    const exited =
      error instanceof RefusedError && error.reply.type === 'unanswered' && error.reply.reason === 'failed';
    if (!exited || channel.peer.transport || target.kind !== 'stdio' || config.options.protocol !== 'auto') throw error;
    channel.recorder.note(
      'The server exited on server/discover, as some older servers do. It is started once more, without that probe.',
    );
    await start();
    return initialize(channel);
  }
}

function mayBeLegacySse(error: unknown): boolean {
  if (!(error instanceof RefusedError) || error.method !== 'initialize') return false;
  const modernRefusal = dig(errorOf(error.reply), 'code') === ERROR_CODE.unsupportedRevision;
  return !modernRefusal && [400, 404, 405].includes(error.reply.http?.status ?? 0);
}

async function openUrl(opener: Opener, target: TargetOf<'url'>): Promise<Opening> {
  const { channel, receiver, config } = opener;
  const client = await opener.own(new HttpClient(channel.recorder, target));
  if (!client.hasOwnAuthorization) {
    await opener.auth?.start(client.url);
    client.credentials = opener.auth;
  }
  if (opener.resume) return rejoin(channel, new StreamableHttp(client, config.options, receiver), opener.resume);
  try {
    return await detectTransport(opener, target, client);
  } catch (error) {
    const response = error instanceof RefusedError ? error.reply.http : undefined;
    throw Object.assign(new FailureError(await withSuggestion(failureOf(error), client, response)), { cause: error });
  }
}

async function detectTransport(
  { channel, receiver, config, handshake = negotiate }: Opener,
  target: TargetOf<'url'>,
  client: HttpClient,
): Promise<Opening> {
  const { protocol } = config.options;
  if (target.transport === 'sse' && protocol !== 'auto' && isModern(protocol))
    throw failed(`Revision ${protocol} has no HTTP+SSE transport.`, 'Unpin one of the two.');
  const openSse = () => LegacySse.open(client, config.options, receiver);
  channel.peer.transport =
    target.transport === 'sse' ? await openSse() : new StreamableHttp(client, config.options, receiver);
  try {
    return await handshake(channel);
  } catch (error) {
    if (target.transport !== 'auto' || !mayBeLegacySse(error)) throw error;
    channel.recorder.note('The server refused Streamable HTTP, so the older HTTP+SSE transport is tried.');
    // If it is neither, the first refusal says more.
    channel.peer.transport = await openSse().catch(() => Promise.reject(error));
    return handshake(channel);
  }
}

export function open(opener: Opener): Promise<Opening> {
  const { target } = opener.config;
  if (target.kind === 'stdio') return openCommand(opener, target);
  return target.kind === 'url' ? openUrl(opener, target) : openPipes(opener, target);
}
