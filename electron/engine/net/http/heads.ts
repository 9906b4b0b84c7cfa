import type { ClientRequest, IncomingMessage } from 'node:http';
import type { Header } from '#shared/wire/http-head';

export const MESSAGE_HEADERS: Header[] = [
  ['Accept', 'application/json, text/event-stream'],
  ['Content-Type', 'application/json'],
];

export const headersOf = ({ rawHeaders }: IncomingMessage): Header[] =>
  rawHeaders.flatMap((name, index): Header[] => (index % 2 ? [] : [[name, rawHeaders[index + 1] ?? '']]));

/** Node keeps the head that it writes, with anything it added, in `_header`. A test holds this against a relay. */
export const writtenHead = (request: ClientRequest): string => (request as ClientRequest & { _header: string })._header;
