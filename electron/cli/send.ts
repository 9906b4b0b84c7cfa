import { dig, tryParse } from '#shared/json/value';
import { isRefusal, kindOf } from '#shared/wire/message';
import { printJson, readJsonArgument, reportFailure, withConnection } from './one-shot';
import { EXIT_FAILURE, EXIT_PROBLEM } from './output';
import type { TargetArguments } from './target';

export async function run(json: string, target: TargetArguments): Promise<void> {
  const message = await readJsonArgument(json);
  await withConnection(target, async (connection) => {
    const { channel, tape } = connection;
    if (channel.mirrorsHeaders && dig(tryParse(message), 'method') === 'tools/call') await connection.list('tools');
    const text = channel.complete(tape.vault.fillJson(message.trim()));
    const reply = await channel.send(text, { expectsAnswer: kindOf(tryParse(text)) === undefined });
    if (reply.type === 'unanswered')
      return reportFailure(
        connection,
        reply.failure,
        reply.http && reply.http.status >= 400 ? EXIT_PROBLEM : EXIT_FAILURE,
      );
    if (reply.type === 'sent') return undefined;
    if (isRefusal(reply.value) || dig(reply.value, 'result', 'isError') === true) process.exitCode = EXIT_PROBLEM;
    return printJson(reply.text);
  });
}
