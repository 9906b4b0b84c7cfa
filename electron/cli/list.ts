import { arrayText } from '#shared/json/edit';
import { itemsAt } from '#shared/json/spans';
import { LISTS, type ListKind } from '#shared/wire/lists';
import { listedIn } from '../engine/model/views/catalog';
import type { StartedServer } from './head-start';
import { listShowing, printJson, reportFailure, withConnection } from './one-shot';
import { EXIT_FAILURE, EXIT_PROBLEM, oneLine, printAll } from './output';

const MAX_NAME_COLUMN = 40;

export const run = (kind: ListKind, server: StartedServer, json: boolean): Promise<void> =>
  withConnection(server, async (connection, recording) => {
    const { pages, problem } = await listShowing(connection, recording, kind);
    const entries = Array.from(listedIn(kind, pages, connection.channel.mirrorsHeaders).values(), ({ entry }) => entry);
    if (!json) {
      const width = entries.reduce((widest, { key }) => Math.max(widest, Math.min(key.length, MAX_NAME_COLUMN)), 0);
      await printAll(
        entries.map(({ key, title, summary, rejected }) =>
          oneLine(`${key.padEnd(width)}  ${rejected ? '(rejected) ' : ''}${summary ?? title ?? ''}`).trimEnd(),
        ),
      );
    } else if (pages.length > 0)
      await printJson(arrayText(pages.flatMap(({ text }) => itemsAt(text, 'result', LISTS[kind].member))));
    if (problem)
      reportFailure(connection, problem.failure, problem.reply.type === 'unanswered' ? EXIT_FAILURE : EXIT_PROBLEM);
  });
