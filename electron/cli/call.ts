import { formatDuration, formatProgress } from '#shared/format';
import { objectText, quote } from '#shared/json/edit';
import { compactJson } from '#shared/json/layout';
import { textAt } from '#shared/json/spans';
import { dig, type JsonObject } from '#shared/json/value';
import { answerIn } from '#shared/wire/answer';
import { describeRpcError } from '#shared/wire/message';
import { progressOf, runCall } from '../engine/client/call';
import { replyFailure } from '../engine/client/channel';
import type { Connection } from '../engine/client/connection';
import { listedIn, type Listed } from '../engine/model/views/catalog';
import type { StartedServer } from './head-start';
import { printJson, reportFailure, withConnection } from './one-shot';
import { EXIT_FAILURE, EXIT_PROBLEM, warn } from './output';
import { awaitShowing } from './progress';
import type { RepeatOptions } from './repeat';

const LISTING_WAIT_MS = 10_000;

/** The definition says which headers to mirror, and whether to start a task. */
async function findTool(connection: Connection, name: string): Promise<Listed | undefined> {
  const patience = AbortSignal.timeout(LISTING_WAIT_MS);
  const { pages } = await connection.list('tools', patience);
  if (patience.aborted)
    warn(`tools/list took over ${formatDuration(LISTING_WAIT_MS)}, so the call goes ahead without it.`);
  return listedIn('tools', pages, connection.channel.mirrorsHeaders).get(name);
}

export async function run(name: string, json: string, server: StartedServer, repeat?: RepeatOptions): Promise<void> {
  const args = compactJson(json);
  await withConnection(server, async (connection, recording, stopping) => {
    const mention = (message: string, exitCode: number) => reportFailure(connection, { message }, exitCode);
    const tool = await findTool(connection, name);
    if (tool?.entry.rejected)
      return mention(`${name}: ${tool.entry.problem} "wirelens send" can still try it.`, EXIT_PROBLEM);
    const runsTasks =
      !connection.channel.modern && dig(connection.capabilities, 'tasks', 'requests', 'tools', 'call') !== undefined;
    const needsTask = runsTasks && dig(tool?.value, 'execution', 'taskSupport') === 'required';
    const params = objectText({
      name: quote(name),
      arguments: connection.recorder.vault.fillJson(args),
      task: needsTask ? '{}' : undefined,
    });
    if (repeat)
      return (await import('./repeat')).repeatTool(connection, recording.index.rows, params, repeat, stopping);
    let latest: JsonObject | undefined;
    const calling = runCall(connection, 'tools/call', params, { onProgress: (progress) => (latest = progress) });
    const { method, reply } = await awaitShowing('Waiting', calling, () =>
      latest ? formatProgress(progressOf(latest, connection)) : '',
    );
    if (reply.type === 'unanswered') return reportFailure(connection, reply.failure, EXIT_FAILURE);
    if (reply.type === 'sent') return undefined;

    const place = answerIn(method, reply.value);
    if (!('path' in place))
      return mention(
        `The call ended with no result${'status' in place ? `: its task is ${place.status}` : ''}.`,
        EXIT_PROBLEM,
      );
    await printJson(textAt(reply.text, ...place.path) ?? reply.text);
    if (place.type === 'error')
      return reportFailure(
        connection,
        { ...replyFailure(reply, method), message: `The server refused the call: ${describeRpcError(place.value)}` },
        EXIT_PROBLEM,
      );
    if (dig(place.value, 'isError') === true) return mention('The tool reported an error.', EXIT_PROBLEM);
    return undefined;
  });
}
