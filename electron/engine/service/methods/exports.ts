import type { ExportApi, ExportFormat } from '#shared/api/exports';
import type { RowScope } from '#shared/log/rows';
import type { Export } from '../../features/export/export';
import { rowsInScope } from '../../model/filter/scope';
import type { Operation } from '../../system/operation';
import type { Session } from '../session/session';

export async function exportOf(
  { log, secrets }: Session,
  format: ExportFormat,
  scope: RowScope,
  operation?: Operation,
): Promise<Export> {
  const { Export } = await import('../../features/export/export');
  const { rows } = await rowsInScope(log, scope);
  return new Export(await secrets.gatedLog(operation), format, rows);
}

export const exportsApi = (session: Session): ExportApi => ({
  async countRows({ query }) {
    const { rows, leftOut } = await rowsInScope(session.log, { query });
    return { kept: rows.length, leftOut };
  },
  previewExport: async (format, scope) => (await exportOf(session, format, scope)).preview(),
  exportText: async (format, scope) => (await exportOf(session, format, scope)).forClipboard(),
  curlCommands: async (scope) => (await exportOf(session, 'curl', scope)).forClipboard({ bare: true }).trimEnd(),
  exportToFile: (format, scope, path) =>
    session.operations.run({ kind: 'export' }, async (operation) => {
      const { writePieces } = await import('../../system/write-pieces');
      const made = await exportOf(session, format, scope, operation);
      operation.stage = 'Writing';
      const pieces = made.pieces((share) => operation.showShare(share));
      await writePieces(path, pieces, { executable: format === 'curl', signal: operation.signal });
    }),
  redact: async (text) => (await session.secrets.gate()).text(text),
});
