import { asString, dig, type JsonObject } from '#shared/json/value';
import { TRANSPORT_NAMES, type TransportKind } from '#shared/servers/describe';
import { idKey, messagesIn } from '#shared/wire/message';
import { META } from '#shared/wire/revisions';
import type { Recorder } from '../../recording/recorder';
import { contentOf, type TrafficData } from '../../recording/records';

export const revisionNamedBy = (request: JsonObject | undefined): string | undefined =>
  asString(dig(request, 'params', '_meta', META.protocolVersion));

/** One client's traffic. It is `ready` once the server has accepted a revision. */
export class TappedConnection {
  revision: string | undefined;
  /** The revision that the client's headers name, for a session that began before the tap did. */
  headerRevision: string | undefined;
  /** By request id. An `initialize` has none, since its answer decides. */
  readonly #proposed = new Map<string, string | undefined>();

  constructor(
    readonly recorder: Recorder,
    public transport: TransportKind,
  ) {}

  record(traffic: TrafficData): void {
    this.recorder.record(traffic);
    if (
      traffic.type === 'stderr' ||
      traffic.type === 'head' ||
      (traffic.direction === 'in' && this.#proposed.size === 0)
    )
      return;
    for (const message of messagesIn(contentOf(traffic).value)) {
      if (traffic.direction === 'out') this.#notePossibleOpening(message);
      else if (message.method === undefined) this.#noteAnswer(message);
    }
  }

  #notePossibleOpening(request: JsonObject): void {
    if (request.id === undefined || request.method === undefined) return;
    const named = revisionNamedBy(request) ?? this.revision ?? this.headerRevision;
    if (request.method === 'initialize') this.#proposed.set(idKey(request.id), undefined);
    else if (named !== this.revision) this.#proposed.set(idKey(request.id), named);
  }

  #noteAnswer({ id, result }: JsonObject): void {
    const proposed = this.#proposed.get(idKey(id));
    if (!this.#proposed.delete(idKey(id)) || result === undefined) return;
    const revision = proposed ?? asString(dig(result, 'protocolVersion'));
    if (revision === undefined || revision === this.revision) return;
    this.revision = revision;
    const { transport } = this;
    const message = `The host is connected over ${TRANSPORT_NAMES[transport]}, revision ${revision}`;
    this.recorder.record({ type: 'event', event: 'ready', transport, revision, message });
  }

  /** `loss` says what was passed on and is not in the recording. */
  noteLoss(loss: string): void {
    this.recorder.record({ type: 'event', event: 'error', message: loss });
  }

  close(message: string): void {
    this.recorder.record({ type: 'event', event: 'closed', message });
  }
}
