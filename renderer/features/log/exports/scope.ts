import type { ExportFormat } from '#shared/api/exports';
import type { RowScope } from '#shared/log/rows';
import { copyMasked } from '../../../state/clipboard';
import { engine, useLogState } from '../../../state/engine';
import { selectedRows, useLog } from '../../../state/log/view';
import { deferred, showDialog, toast } from '../../../ui';

export type Extent = 'selection' | 'filter' | 'log';

const ExportDialog = deferred(() => import('./ExportDialog'));

export const scopeOf = (extent: Extent): RowScope =>
  extent === 'selection' ? selectedRows() : { query: extent === 'log' ? '' : useLogState.getState().query };

/** Unless rows were pointed at, one selected row is only the one being read, and the export starts wider. */
function likelyExtent(): Extent {
  const { selection } = useLog.getState();
  if (selection.length > 1 || selection.some(([first, last]) => first < last)) return 'selection';
  return useLogState.getState().query.trim() ? 'filter' : 'log';
}

export const openExport = (extent = likelyExtent(), format?: ExportFormat): void =>
  showDialog(ExportDialog, { start: { extent, format } });

export async function copyAsCurl(): Promise<void> {
  await copyMasked(engine.curlCommands(scopeOf('selection')));
  toast('Copied as curl');
}
