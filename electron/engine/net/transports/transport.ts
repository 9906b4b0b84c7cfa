import type { Failure } from '#shared/api/servers';
import type { TransportKind } from '#shared/servers/describe';
import type { Flaw } from '#shared/wire/flaws';
import type { Header } from '#shared/wire/http-head';
import type { Content } from '../../recording/records';
import type { HttpResponse } from '../http/client';

export interface Outgoing extends Content {
  /** Headers that depend on the message, such as `Mcp-Method`. */
  headers?: Header[];
  /** The person's own HTTP method and headers, sent in place of all generated ones. */
  verbatim?: { method: string; headers: Header[]; url?: URL };
  /** Aborted when nobody waits for an answer any longer. */
  signal: AbortSignal;
  /** Whether the sender still waits, which decides if a broken stream is resumed. */
  waiting: () => boolean;
  onRow: (row: number) => void;
  onStatus: (status: number) => void;
  /** Takes what comes back on this message's own HTTP exchange, in place of `Receiver.onMessage`. */
  onMessage: (content: Content, response: HttpResponse) => void;
  /** The same for `Receiver.onAside`. */
  onAside: Receiver['onAside'];
}

/** How a send ended, as far as the transport can tell. */
export interface Delivery {
  /** Whether an answer may still come on a shared channel. */
  open: boolean;
  response?: HttpResponse;
}

export interface Receiver {
  onMessage(content: Content): void;
  /** Something came where no client looks for a message. If it is a reply, `flaw` is why that is lost. */
  onAside(content: Content, flaw: Flaw): void;
  /** A message was lost, and it may have been an answer. */
  onLoss(failure: Failure): void;
  /** The server went away. Not called after `close`. */
  onClose(failure: Failure): void;
}

export interface Transport {
  readonly kind: TransportKind;
  /** Rejects with a `FailureError` if the message did not get through. */
  send(message: Outgoing): Promise<Delivery>;
  /** What a process has written to stderr since the last request, masked. */
  stderrSinceRequest?(): string;
  /** `atOnce` is for a process that is known not to read its stdin. */
  close(atOnce?: boolean): Promise<void>;
}
