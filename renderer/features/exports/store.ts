import { create } from 'zustand';
import type { ExportFormat } from '#shared/api/exports';
import type { RowScope } from '#shared/log/selection';
import { engine, useLogState } from '../../state/engine';
import { useLog } from '../log/store';
import { resetWithSession } from '../sessions/lifetime';
import { copyMasked, toast } from '../../ui';

export type Extent = 'selection' | 'filter' | 'log';

/** The dialog is open while there is an `extent`. */
export const useExport = create<{ extent?: Extent; format: ExportFormat }>(() => ({ format: 'fixture' }));
resetWithSession(useExport);

export function scopeOf(extent: Extent): RowScope {
  const { query } = useLogState.getState();
  return {
    query: extent === 'log' ? '' : query,
    ranges: extent === 'selection' ? useLog.getState().selection : undefined,
  };
}

/** Unless rows were pointed at, one selected row is only the one being read, and the export starts wider. */
function likelyExtent(): Extent {
  const { selection } = useLog.getState();
  if (selection.length > 1 || selection.some(([first, last]) => first < last)) return 'selection';
  return useLogState.getState().query.trim() ? 'filter' : 'log';
}

export const openExport = (extent = likelyExtent()): void => useExport.setState({ extent });

export const closeExport = (): void => useExport.setState({ extent: undefined });

export async function copyAsCurl(): Promise<void> {
  await copyMasked(engine.curlCommands(scopeOf('selection')));
  toast('Copied as curl');
}
