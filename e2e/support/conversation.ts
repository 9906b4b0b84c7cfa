// Writes a conversation into a recording as a transport would, and reads its findings.
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { newServer } from '#shared/servers/target';
import { META } from '#shared/wire/revisions';
import { Log } from '../../electron/engine/model/log';
import { Recording } from '../../electron/engine/recording/recording';
import { bytesPayload, ssePayload } from '../../electron/engine/recording/records';
import { Recorder } from '../../electron/engine/recording/recorder';
import { Vault } from '../../electron/engine/recording/masking/vault';
import { scratch } from './engine';

export const SERVER_INFO = { name: 'server', version: '1' };
export const JSON_TYPE = { 'Content-Type': 'application/json' };
export const STREAM = { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' };
const EVERY_CAPABILITY = { tools: {}, prompts: {}, resources: {}, logging: {}, completions: {} };

/** An object is a message. A string or a buffer goes on the wire as it is. */
const bytesOf = (said) =>
  Buffer.from(typeof said === 'string' || Buffer.isBuffer(said) ? said : JSON.stringify({ jsonrpc: '2.0', ...said }));

const headOf = (startLine, headers) =>
  Buffer.from([startLine, ...Object.entries(headers).map((header) => header.join(': ')), '', ''].join('\r\n'));

export function conversation(revision, { over = 'stdio', options = {} } = {}) {
  const path = join(scratch(), 'talk.wirelens');
  const log = new Log(Recording.create(path));
  onTestFinished(() => log.recording.close());
  const vault = new Vault();
  const target =
    over === 'stdio'
      ? { kind: 'stdio', command: 'server' }
      : { kind: 'url', url: 'http://localhost/mcp', transport: over };
  const recorder = new Recorder({ log, vault }, newServer(target, options));
  const modern = revision >= '2026';
  let lastId = 0;
  let offered = {};

  const request = (method, params = {}) => {
    const meta = { [META.protocolVersion]: revision, [META.clientCapabilities]: offered, ...params._meta };
    return { id: ++lastId, method, params: modern ? { ...params, _meta: meta } : params };
  };
  const hints = { resultType: 'complete', ttlMs: 0, cacheScope: 'private', _meta: { [META.serverInfo]: SERVER_INFO } };
  const response = (result, id = lastId) => ({ id, result: modern ? { ...hints, ...result } : result });
  const line = (direction, said, after = '\n') =>
    recorder.record({ type: 'line', direction, ...bytesPayload(bytesOf(said), after) });

  function http(method, said, headers = {}, { url = 'http://localhost/mcp', ...more } = {}) {
    const exchange = recorder.nextExchange();
    const record = (type, direction, payload) => recorder.record({ type, direction, exchange, ...more, ...payload });
    const startLine = `${method} ${new URL(url).pathname} HTTP/1.1`;
    record('head', 'out', { url, ...bytesPayload(headOf(startLine, { Host: 'localhost', ...headers })) });
    if (said) record('body', 'out', bytesPayload(bytesOf(said)));
    const reply = {
      head: (status, fields = {}) => (
        record('head', 'in', bytesPayload(headOf(`HTTP/1.1 ${status} X`, fields))),
        reply
      ),
      body: (body) => (record('body', 'in', bytesPayload(bytesOf(body))), reply),
      block: (text) => (record('sse', 'in', ssePayload(Buffer.from(text))), reply),
      event: (data, id) => reply.block(`${id ? `id: ${id}\n` : ''}data: ${bytesOf(data).toString()}\n\n`),
      end: (broken) => recorder.record({ type: 'end', exchange, message: broken }),
    };
    return reply;
  }

  const talk = {
    log,
    recorder,
    vault,
    request,
    response,
    http,
    client: (said) => line('out', said),
    server: (said, after) => line('in', said, after),
    ask: (method, params) => talk.client(request(method, params)),
    notify: (method, params) => talk.server({ method: `notifications/${method}`, params }),
    answer: (method, result, params) => (talk.ask(method, params), talk.server(response(result))),
    post: (method, params) => http('POST', request(method, params)),
    get: (headers) => http('GET', undefined, { Accept: 'text/event-stream', ...headers }),
    authGet: (url) => http('GET', undefined, {}, { url, purpose: 'auth' }),
    wait(ms) {
      const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + ms);
      onTestFinished(() => clock.mockRestore());
    },
    /** The handshake. `finish: false` stops short of `notifications/initialized`. */
    open({
      server = EVERY_CAPABILITY,
      client = { roots: {}, sampling: {}, elicitation: { form: {}, url: {} } },
      headers = {},
      finish = true,
    } = {}) {
      offered = client;
      const opening = modern
        ? request('server/discover')
        : request('initialize', { protocolVersion: revision, capabilities: client });
      const opened = response({
        capabilities: server,
        serverInfo: SERVER_INFO,
        protocolVersion: revision,
        supportedVersions: [revision],
      });
      const initialized = !modern && finish && { method: 'notifications/initialized' };
      if (over === 'stdio') {
        talk.client(opening);
        talk.server(opened);
        if (initialized) talk.client(initialized);
      } else {
        http('POST', opening)
          .head(200, { ...JSON_TYPE, ...headers })
          .body(opened)
          .end();
        if (initialized) http('POST', initialized).head(202).end();
      }
      return talk;
    },
    /** The findings as they were made live, and as a reader of the file makes them. */
    async findings() {
      log.recording.file.flush();
      const reopened = new Log(Recording.open(path));
      await reopened.load();
      await Promise.all([log.findings.settled(), reopened.findings.settled()]);
      reopened.recording.close();
      return { live: [...log.findings], reopened: [...reopened.findings] };
    },
  };
  return talk;
}
