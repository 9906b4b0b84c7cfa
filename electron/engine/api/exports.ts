import { rename, rm, writeFile } from 'node:fs/promises';
import type { ExportApi, ExportFormat } from '#shared/api/exports';
import { formatBytes, formatCount } from '#shared/format';
import { limits } from '#shared/limits';
import type { RowScope } from '#shared/log/selection';
import { curlCommands } from '../exports/curl';
import { FORMATS, selectRows } from '../exports/formats';
import { ShareableRecording } from '../exports/shareable';
import { describeFileError, errorCode } from '../files';
import { rowsInScope } from '../log/scope';
import type { LogView } from './log';

const PREVIEW_ROWS = 100;
const PREVIEW_CHARS = 100_000;
const WRITE_CHARS = 1 << 18;

/** Joins the lines into pieces that are just longer than `length`, apart from the last. */
function* joined(lines: Iterable<string>, length: number): Generator<string> {
  let piece = '';
  for (const line of lines) {
    piece += `${line}\n`;
    if (piece.length <= length) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}

export function exportsApi(view: LogView): ExportApi {
  let saving: { stop: AbortController; progress: () => number } | undefined;
  const shareable = () => new ShareableRecording(view.workspace.recording, view.workspace.vault);

  async function prepare(name: ExportFormat, scope: RowScope) {
    const { workspace } = view;
    await workspace.session.loaded;
    const rows = await rowsInScope(workspace.recording, scope);
    const recording = shareable();
    const format = FORMATS[name];
    const write = (some: number[]) => format.write(recording, some, workspace.session.edits.notes);
    return { recording, write, selected: selectRows(format, recording, rows) };
  }

  async function prepareCopy(name: ExportFormat, scope: RowScope) {
    const prepared = await prepare(name, scope);
    if (prepared.selected.length <= limits.copiedRows) return prepared;
    throw new Error(`At most ${formatCount(limits.copiedRows)} requests can be copied. Save them as a file instead.`);
  }

  function forClipboard(lines: Iterable<string>): string {
    const [text = ''] = joined(lines, limits.shownChars);
    if (text.length <= limits.shownChars) return text;
    throw new Error(`This is over ${formatBytes(limits.shownChars)}, too much to copy. Save it as a file instead.`);
  }

  return {
    async previewExport(name, scope) {
      const { write, selected } = await prepare(name, scope);
      const [text = ''] = joined(write(selected.slice(0, PREVIEW_ROWS)), PREVIEW_CHARS);
      const truncated = text.length > PREVIEW_CHARS || selected.length > PREVIEW_ROWS;
      return { text: text.slice(0, PREVIEW_CHARS), truncated, count: selected.length };
    },
    async exportText(name, scope) {
      const { write, selected } = await prepareCopy(name, scope);
      return forClipboard(write(selected));
    },
    async curlCommands(scope) {
      const { recording, selected } = await prepareCopy('curl', scope);
      return forClipboard([curlCommands(recording, selected)]).trimEnd();
    },
    async exportToFile(name, scope, path) {
      const job = (saving = { stop: new AbortController(), progress: (): number => 0 });
      const { signal } = job.stop;
      const partial = `${path}.${process.pid}.tmp`;
      try {
        const { recording, write, selected } = await prepare(name, scope);
        const { message, requestHead } = recording.index.rows;
        const [first = 0, last = 0] = [selected[0], selected.at(-1)].map(
          (row = 0) => requestHead.get(row) || message.get(row),
        );
        recording.reached = first;
        job.progress = () => Math.min(1, Math.max(0, recording.reached - first) / (last - first + 1));
        await writeFile(partial, joined(write(selected), WRITE_CHARS), {
          mode: name === 'curl' ? 0o777 : 0o666,
          signal,
        });
        await rename(partial, path);
      } catch (error) {
        await rm(partial, { force: true });
        if (signal.aborted) throw new Error('The export was cancelled, and nothing was saved.', { cause: error });
        throw errorCode(error) ? new Error(describeFileError(error, path), { cause: error }) : error;
      } finally {
        if (saving === job) saving = undefined;
      }
    },
    exportProgress: () => saving?.progress(),
    cancelExport: () => saving?.stop.abort(),
    redact: (text) => shareable().redact(text),
  };
}
