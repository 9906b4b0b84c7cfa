import { dig, tryParse } from '#shared/json/value';
import type { ServerConfig } from '#shared/servers/config';
import { overrideHeaders, type Header } from '#shared/wire/http-head';
import { isRefusal, kindOf } from '#shared/wire/message';
import { Connection } from '../engine/client/connection';
import type { Recorder } from '../engine/recording/recorder';
import type { StartedServer } from './head-start';
import { printJson, reportFailure, withConnection } from './one-shot';
import { EXIT_FAILURE, EXIT_PROBLEM } from './output';

/** These describe one message, so they are kept off the requests that open the connection. */
const MESSAGE_HEADER = /^mcp-(?:method|name|param-.+)$/i;

export async function run(message: string, server: StartedServer): Promise<void> {
  let own: Header[] = [];
  const create = (config: ServerConfig, recorder: Recorder) => {
    if (config.target.kind !== 'url') return new Connection(config, recorder);
    const { headers } = config.target;
    own = headers.filter(({ name }) => MESSAGE_HEADER.test(name)).map(({ name, value }) => [name, value]);
    config.target.headers = headers.filter(({ name }) => !MESSAGE_HEADER.test(name));
    return new Connection(config, recorder);
  };
  const send = async (connection: Connection) => {
    const { channel, recorder } = connection;
    if (channel.mirrorsHeaders && dig(tryParse(message), 'method') === 'tools/call') await connection.list('tools');
    const text = channel.complete(recorder.vault.fillJson(message.trim()));
    const value = tryParse(text);
    const headers = overrideHeaders(channel.headersFor(text, value), own);
    const reply = await channel.send(text, { headers, expectsAnswer: kindOf(value) === undefined });
    if (reply.type === 'unanswered')
      return reportFailure(
        connection,
        reply.failure,
        reply.http && reply.http.status >= 400 ? EXIT_PROBLEM : EXIT_FAILURE,
      );
    if (reply.type === 'sent') return undefined;
    if (isRefusal(reply.value) || dig(reply.value, 'result', 'isError') === true) process.exitCode = EXIT_PROBLEM;
    return printJson(reply.text);
  };
  await withConnection(server, send, create);
}
