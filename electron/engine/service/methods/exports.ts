import type { ExportApi, ExportFormat } from '#shared/api/exports';
import { formatBytes, formatCount } from '#shared/format';
import { limits } from '#shared/limits';
import type { RowScope } from '#shared/log/selection';
import { curlCommands } from '../../features/export/curl';
import { FORMATS, selectRows } from '../../features/export/formats';
import { GatedLog } from '../../model/gate/gated-log';
import { Job } from '../../system/jobs';
import { rowsInScope } from '../../model/filter/scope';
import { joined, writePieces } from '../../system/write-pieces';
import type { LogView } from './log';

const PREVIEW_ROWS = 100;
const PREVIEW_CHARS = 100_000;

export function exportsApi(view: LogView): ExportApi {
  async function prepare(name: ExportFormat, scope: RowScope, job = new Job()) {
    const { workspace } = view;
    const recording = new GatedLog(await workspace.secrets.gate(job));
    const rows = await rowsInScope(workspace.recording, scope);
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
    exportToFile: (name, scope, path) =>
      view.workspace.jobs.run('export', async (job) => {
        const { recording, write, selected } = await prepare(name, scope, job);
        const share = recording.meter(selected);
        function* pieces() {
          for (const piece of joined(write(selected))) {
            job.progress = share();
            yield piece;
          }
        }
        await writePieces(path, pieces(), { executable: name === 'curl', signal: job.signal });
      }),
    redact: async (text) => (await view.workspace.secrets.gate(new Job())).text(text),
  };
}
