import type { Failure } from '#shared/api/servers';
import { formatDuration } from '#shared/format';
import type { ServerOptions } from '#shared/servers/config';
import { mediaTypeOf, type Header } from '#shared/wire/http-head';
import { carriesMessage } from '#shared/wire/sse';
import { contentOf, sseFieldsOf, type TrafficData } from '../../recording/records';
import { failed, FailureError, failureOf } from '../../system/failure';
import { settlesWithin } from '../../system/waiting';
import type { HttpClient } from '../http/client';
import { responseFailure } from '../http/failures';
import { passAside } from './aside';
import type { Delivery, Outgoing, Receiver, Transport } from './transport';

/** The HTTP+SSE transport of 2024-11-05: answers come on one GET stream, which names the URL to post to. */
export class LegacySse implements Transport {
  readonly kind = 'sse';

  private constructor(
    readonly client: HttpClient,
    readonly endpoint: URL,
  ) {}

  static async open(client: HttpClient, options: ServerOptions, receiver: Receiver): Promise<LegacySse> {
    let opened = false;
    const named = new Promise<URL>((resolve, reject) => {
      const fail = (failure: Failure) => {
        if (!opened) reject(new FailureError(failure));
        else if (!client.closing.aborted) receiver.onClose(failure);
      };
      const onEvent = (event: TrafficData) => {
        const fields = sseFieldsOf(event);
        if (carriesMessage(fields)) return receiver.onMessage(contentOf(event));
        if (fields.event !== 'endpoint' || opened) return passAside(event, receiver);
        const endpoint = fields.data ? URL.parse(fields.data, client.url.href) : null;
        if (endpoint?.origin !== client.url.origin) {
          return fail({
            message: `The endpoint event names ${endpoint?.origin ?? 'no usable URL'}, not a URL on ${client.url.origin}.`,
            hint: 'Messages and credentials go to that origin only. Connect by the name that the server uses for itself.',
          });
        }
        opened = true;
        resolve(endpoint);
      };
      client.request({ url: client.url, method: 'GET', headers: [['Accept', 'text/event-stream']], onEvent }).then(
        (response) => {
          const streamed = mediaTypeOf(response.headers) === 'text/event-stream';
          fail(
            streamed
              ? { message: `The server closed the event stream${opened ? '' : ' without an endpoint event'}.` }
              : responseFailure(response, client.recorder.vault.mask),
          );
        },
        (error: unknown) => fail(failureOf(error)),
      );
    });
    // The time that a sign-in takes does not count.
    const sinceSignIn = () => performance.now() - (client.credentials?.busyUntil ?? -Infinity);
    for (let left = options.timeoutMs; left > 0; left = options.timeoutMs - sinceSignIn()) {
      if (await settlesWithin(named, Math.min(left, options.timeoutMs))) return new LegacySse(client, await named);
    }
    throw failed(
      `The stream sent no endpoint event in ${formatDuration(options.timeoutMs)}.`,
      'This may be a Streamable HTTP server. Let Wirelens detect the transport.',
    );
  }

  postHeaders(): Header[] {
    return [['Content-Type', 'application/json']];
  }

  async send({ text, headers = [], verbatim, signal, onRow, onMessage }: Outgoing): Promise<Delivery> {
    const request = { url: this.endpoint, body: text || undefined, signal, onRow };
    const response = await (verbatim
      ? this.client.verbatim({ ...request, ...verbatim })
      : this.client.request({ ...request, method: 'POST', headers: [...this.postHeaders(), ...headers] }));
    if (response.body?.value !== undefined) onMessage(response.body, response);
    return { open: response.status < 300, response };
  }

  close(): Promise<void> {
    return this.client.close();
  }
}
