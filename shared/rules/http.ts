import { formatDuration } from '../format';
import { CARRIER_FLAWS, fixOf } from '../wire/flaws';
import { headerValue } from '../wire/http-head';
import { cite, type PassiveRule, type SeenHttp } from './seen';

const EVENT_STREAM = 'text/event-stream';
const LINGER_MS = 3000;
/** Refusals that are about the caller, a second stream, or a gateway. */
const EXCUSED_STATUSES = [401, 403, 407, 408, 409, 421, 429, 502, 503, 504];

const succeeded = ({ status }: SeenHttp): boolean => status >= 200 && status < 300;
const streams = (http: SeenHttp): boolean => succeeded(http) && http.mediaType === EVENT_STREAM;

export const HTTP_RULES: PassiveRule[] = [
  {
    id: 'http-content-type',
    title: 'An answer has the wrong Content-Type',
    level: 'must',
    from: '2025-03-26',
    why: 'Clients choose how to read the body by this header, and give up on any other type.',
    fix: 'Answer a request with application/json or text/event-stream.',
    page: '2026-07-28/basic/transports/streamable-http',
    head: (http) =>
      http.role === 'request' &&
      succeeded(http) &&
      http.mediaType !== 'application/json' &&
      http.mediaType !== EVENT_STREAM &&
      `The request got status ${http.status}, and its Content-Type is ${cite(http.mediaType || undefined)}.`,
    end: ({ role, spoilt }) =>
      role === 'request' &&
      spoilt === 'unframed' &&
      `No client can read the answer: ${CARRIER_FLAWS.jsonAsStream.what}. ${fixOf(CARRIER_FLAWS.jsonAsStream)}`,
  },
  {
    id: 'http-notification-status',
    title: 'A notification is not answered with an empty 202',
    level: 'must',
    from: '2025-03-26',
    why: 'Clients take any other success for a reply, and may fail as they try to read it.',
    fix: 'Answer a posted notification or response with 202 Accepted and no body.',
    page: '2025-11-25/basic/transports',
    head: (http) =>
      http.role === 'notification' &&
      succeeded(http) &&
      http.status !== 202 &&
      `The status is ${http.status}, not 202.`,
    end: ({ role, status, body }) => role === 'notification' && status === 202 && body && 'The 202 has a body.',
  },
  {
    id: 'http-get-wrong-answer',
    title: 'A GET gets neither a stream nor 405',
    level: 'must',
    from: '2025-03-26',
    until: '2025-11-25',
    why: 'Clients know 405 as "no stream here". They report anything else as a failure, and may keep retrying.',
    fix: 'Answer GET on the MCP endpoint with an event stream, or with 405 Method Not Allowed.',
    page: '2025-11-25/basic/transports',
    head(http) {
      const { role, status, hasSession, mediaType } = http;
      const sessionLost = hasSession && !http.sessionAlive && (status === 400 || status === 404);
      const excused =
        status < 200 || (status >= 300 && status < 400) || sessionLost || EXCUSED_STATUSES.includes(status);
      if (role !== 'listen' || streams(http) || status === 405 || excused) return undefined;
      return `The GET got status ${status}, and its Content-Type is ${cite(mediaType || undefined)}.`;
    },
  },
  {
    id: 'http-response-on-get-stream',
    title: 'A response comes on the GET stream',
    level: 'must',
    from: '2025-03-26',
    until: '2025-11-25',
    why: 'Clients wait for it on the POST that asked, and need not open a GET stream at all.',
    fix: 'Send each response on the POST of its request, or on the GET that resumes that stream.',
    page: '2025-11-25/basic/transports',
    topics: ['response'],
    message: ({ http }) =>
      http?.role === 'listen' && streams(http) && 'The response came on a GET stream that resumes nothing.',
  },
  {
    id: 'session-id-characters',
    title: 'The session id has forbidden characters',
    level: 'must',
    from: '2025-03-26',
    until: '2025-11-25',
    why: 'Clients and proxies may change or refuse the header, which loses the session.',
    fix: 'Use visible ASCII with no spaces, such as a UUID.',
    page: '2025-11-25/basic/transports',
    head({ asked, headers }) {
      const id = asked?.method === 'initialize' ? headerValue(headers, 'mcp-session-id') : undefined;
      // The id itself is a secret.
      const char = id && /[^\x21-\x7e]/.exec(id)?.[0];
      return char && `Mcp-Session-Id holds ${char === ' ' ? 'a space' : 'a character that is not visible ASCII'}.`;
    },
  },
  {
    id: 'sse-event-id-reused',
    title: 'Two events share an id',
    level: 'must',
    from: '2025-03-26',
    until: '2025-11-25',
    why: 'A client that resumes from this id can miss events, or be given those of another stream.',
    fix: 'Make ids unique across all streams of a session, for example by naming the stream in them.',
    page: '2025-11-25/basic/transports',
    event: ({ reusedEventId }) =>
      reusedEventId && `The event id ${cite(reusedEventId)} was used for a different event before.`,
  },
  {
    id: 'sse-ends-without-response',
    title: 'A stream closes before its response',
    level: 'should',
    from: '2025-03-26',
    until: '2025-11-25',
    why: 'The request never gets its answer, and the client cannot tell whether it ran.',
    fix: 'Send a result or an error before closing. From 2025-11-25 you may close early once an event id lets the client resume.',
    page: '2025-06-18/basic/transports',
    end(http, whole) {
      const resumable = http.sentEventId && http.revision === '2025-11-25';
      const unanswered =
        http.role === 'request' && http.answeredAt === undefined && http.asked && !http.asked.cancelled;
      return (
        whole &&
        streams(http) &&
        unanswered &&
        !resumable &&
        !http.spoilt &&
        'The server closed the stream without answering the request.'
      );
    },
  },
  {
    id: 'sse-open-after-response',
    title: 'A stream stays open after its response',
    level: 'should',
    from: '2025-03-26',
    why: 'Each call then holds a connection, and a browser allows only six to a host.',
    fix: 'End the HTTP response once the JSON-RPC response is written.',
    page: '2026-07-28/basic/transports/streamable-http',
    end(http) {
      const lingered = http.time - (http.answeredAt ?? http.time);
      return (
        http.role === 'request' &&
        streams(http) &&
        lingered >= LINGER_MS &&
        `The stream was still open ${formatDuration(lingered)} after the response.`
      );
    },
  },
  {
    id: 'sse-buffering-header-missing',
    title: 'A stream does not turn off proxy buffering',
    level: 'should',
    from: '2026-07-28',
    why: 'A proxy such as nginx holds events back, so progress arrives all at once.',
    fix: 'Send X-Accel-Buffering: no with every event stream. If a proxy in between removes it, mute this rule.',
    page: '2026-07-28/basic/transports/streamable-http',
    once: true,
    head: (http) =>
      http.role === 'request' &&
      streams(http) &&
      headerValue(http.headers, 'x-accel-buffering')?.toLowerCase() !== 'no' &&
      'The event stream came without X-Accel-Buffering: no.',
  },
  {
    id: 'legacy-sse-no-endpoint',
    title: 'An HTTP+SSE stream names no endpoint',
    level: 'must',
    why: 'The client has nowhere to post its messages, so it cannot even begin.',
    fix: 'Begin the stream with an event named endpoint, whose data is the URI to post to.',
    page: '2024-11-05/basic/transports',
    event: ({ endpoint, url }) =>
      endpoint !== undefined &&
      (endpoint.trim() === '' || (URL.canParse(url) && !URL.canParse(endpoint, url))) &&
      'The data of the endpoint event is not a URI.',
    end: (http, whole) =>
      whole &&
      http.role === 'sse-open' &&
      streams(http) &&
      http.endpoint === undefined &&
      'The server closed the stream without an endpoint event.',
  },
];
