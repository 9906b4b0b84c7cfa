export type HeadSide = 'request' | 'response';

const NOTES: Record<HeadSide, Record<string, string>> = {
  request: {
    'mcp-protocol-version':
      "The revision in use. From 2026-07-28 it must equal the one in the body's _meta; before, it is the one agreed in initialize.",
    'mcp-method':
      "Repeats the body's method, so that a gateway can route without reading it. A mismatch is error -32020.",
    'mcp-name':
      "Repeats the body's params.name, uri or taskId. Required for tools/call, resources/read and prompts/get.",
    'mcp-param-': 'Repeats a tool argument whose schema has x-mcp-header. It must equal the value in the body.',
    'mcp-session-id':
      'Returns the session id that came with initialize. A 404 in reply means that the session has ended.',
    'last-event-id': 'Asks the server to resume a stream after this event. From 2026-07-28 streams cannot be resumed.',
    accept: 'On Streamable HTTP a POST must accept both application/json and text/event-stream. The server picks one.',
    authorization: 'The credentials. They go with every request, also within a session.',
    origin: 'The web origin of the caller. A server must refuse an invalid one with 403, against DNS rebinding.',
  },
  response: {
    'mcp-session-id':
      'The server keeps a session, and every later request must carry this id. From 2026-07-28 there are no sessions.',
    'content-type':
      'A reply to a request is either one JSON object (application/json) or a stream (text/event-stream).',
    'www-authenticate':
      'How to authorize. resource_metadata leads to the authorization server, and scope says what to ask for.',
    'x-accel-buffering':
      'With "no", a proxy such as nginx passes each event on at once. A server should set it on a stream.',
    'access-control-expose-headers':
      'The response headers that a client in a browser may read. One with a session needs Mcp-Session-Id here.',
    'retry-after': 'When to try again, in seconds or as a date.',
    allow: 'The HTTP methods that this URL takes.',
  },
};

export function headerNote(side: HeadSide, name: string): string | undefined {
  const key = name.toLowerCase().replace(/^(mcp-param-).+/, '$1');
  return Object.hasOwn(NOTES[side], key) ? NOTES[side][key] : undefined;
}
