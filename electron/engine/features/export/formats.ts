import type { ExportFormat } from '#shared/api/exports';
import { curl } from './curl';
import { mermaid, svg } from './diagram';
import { fixture } from './fixture';
import type { Format } from './format';
import { har } from './har';
import { pytest } from './pytest';
import type { GatedLog } from '../../model/gate/gated-log';
import { vitest } from './vitest';

export const FORMATS: Record<ExportFormat, Format> = { fixture, har, curl, vitest, pytest, svg, mermaid };

/** Throws if the format has nothing to write for `rows`. */
export function selectRows(format: Format, recording: GatedLog, rows: number[]): number[] {
  if (rows.length === 0)
    throw new Error('There is nothing to export: no row matches. Change the filter, or make a call first.');
  const selected = format.select(recording, rows);
  if (selected.length === 0) throw new Error(`There is nothing to export. ${format.nothing}`);
  return selected;
}
