// HAR 1.2: http://www.softwareishard.com/blog/har-12-spec/
import { headerValue, headerValues, parseHead, statusOf, type Header } from '#shared/wire/http-head';
import { exchangesOf, recordsOfExchanges } from '../../model/exchanges';
import { decodedText, isTraffic, wireText, type Traffic, type WireRecord } from '../../recording/records';
import { VERSION } from '../../system/version';
import type { Format } from './format';

const pairs = (list: Iterable<Header>) => Array.from(list, ([name, value]) => ({ name, value }));
const elapsed = (from: number, to: number): number => Math.max(0, Math.round((to - from) * 1000) / 1000);

function cookies(headers: Header[], wanted: 'cookie' | 'set-cookie') {
  return headerValues(headers, wanted)
    .flatMap((value) => value.split(';', wanted === 'cookie' ? undefined : 1))
    .map((pair) => {
      const [name = '', ...value] = pair.trim().split('=');
      return { name, value: value.join('=') };
    });
}

function bodyOf(parts: Traffic[]): { size: number; text: string; encoding?: 'base64' } {
  if (parts.every(({ form }) => form !== 'bytes')) {
    const text = parts.map(wireText).join('');
    return { size: Buffer.byteLength(text), text };
  }
  const bytes = Buffer.concat(
    parts.map((part) => Buffer.from(wireText(part), part.form === 'bytes' ? 'latin1' : 'utf8')),
  );
  return { size: bytes.length, text: bytes.toString('base64'), encoding: 'base64' };
}

function requestOf(head: Traffic, parts: Traffic[]) {
  const { startLine, headers } = parseHead(decodedText(head));
  const [method, , httpVersion = ''] = startLine.split(' ');
  const url = head.url ?? '';
  const { size, text, encoding } = bodyOf(parts);
  return {
    method,
    // The braces of a mask are not allowed in a URL.
    url: url.replace(/[{}]/g, encodeURIComponent),
    httpVersion,
    cookies: cookies(headers, 'cookie'),
    headers: pairs(headers),
    queryString: pairs(new URLSearchParams(/\?[^#]*/.exec(url)?.[0])),
    postData:
      size > 0 ? { mimeType: headerValue(headers, 'content-type') ?? '', text, _encoding: encoding } : undefined,
    headersSize: -1,
    bodySize: size,
  };
}

function responseOf(head: Traffic | undefined, parts: Traffic[]) {
  const parsed = parseHead(head ? decodedText(head) : '');
  const { startLine, headers } = parsed;
  const [httpVersion, , ...reason] = startLine.split(' ');
  const body = bodyOf(parts);
  return {
    status: statusOf(parsed),
    statusText: reason.join(' '),
    httpVersion,
    cookies: cookies(headers, 'set-cookie'),
    headers: pairs(headers),
    content: { mimeType: headerValue(headers, 'content-type') ?? '', ...body },
    redirectURL: headerValue(headers, 'location') ?? '',
    headersSize: -1,
    bodySize: head && headerValue(headers, 'content-encoding') === undefined ? body.size : -1,
  };
}

/** `records` begins with the request's head. */
function entryOf(records: WireRecord[]) {
  const [requestHead, ...rest] = records.filter(isTraffic);
  if (!requestHead) throw new Error('The recording changed while it was being exported.');
  const own = rest.filter(({ exchange }) => exchange === requestHead.exchange);
  const responseHead = own.find(({ type }) => type === 'head');
  const body = (direction: string) => own.filter((part) => part.type !== 'head' && part.direction === direction);
  const end = records.at(-1)?.time ?? requestHead.time;
  const wait = elapsed(requestHead.time, responseHead?.time ?? end);
  const { connectMs = 0, tlsMs } = responseHead?.timing ?? {};
  const connect = Math.min(wait, elapsed(0, connectMs + (tlsMs ?? 0)));
  const receive = elapsed(responseHead?.time ?? end, end);
  return {
    startedDateTime: new Date(requestHead.time).toISOString(),
    time: elapsed(0, wait + receive),
    request: requestOf(requestHead, body('out')),
    response: responseOf(responseHead, body('in')),
    cache: {},
    // In HAR, `connect` includes `ssl`, and -1 means that a phase did not happen.
    timings: { connect: connect || -1, ssl: tlsMs ?? -1, send: 0, wait: elapsed(connect, wait), receive },
    comment: records.flatMap((record) => ('message' in record && record.message) || [])[0],
  };
}

export const har: Format = {
  holds: ['request heads', 'response heads', 'notifications'],
  nothing: 'A HAR file holds HTTP traffic, and these rows have none. Export a fixture instead.',
  select: exchangesOf,
  *write(log, selected) {
    let left = selected.length;
    yield `{"log":{"version":"1.2","creator":${JSON.stringify({ name: 'Wirelens', version: VERSION })},"entries":[`;
    for (const records of recordsOfExchanges(log, selected))
      yield JSON.stringify(entryOf(records), undefined, 2) + (--left > 0 ? ',' : '');
    yield ']}}';
  },
};
