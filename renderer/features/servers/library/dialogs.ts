import type { ImportSource } from '#shared/api/library';
import { formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import type { ServerConfig } from '#shared/servers/config';
import { decodeText } from '#shared/text-encoding';
import { host } from '../../../state/host';
import { deferred, showDialog } from '../../../ui';

const ImportDialog = deferred(() => import('./ImportDialog'));
const ExportServersDialog = deferred(() => import('./ExportServersDialog'));
const TapDialog = deferred(() => import('./TapDialog'));

export const openImport = (source?: ImportSource): void => showDialog(ImportDialog, { source });

export const openServerExport = (ids: string[]): void => showDialog(ExportServersDialog, { ids });

export const openTapDialog = (first: ServerConfig): void => showDialog(TapDialog, { first });

async function textOf(file: File): Promise<string> {
  const text = decodeText(new Uint8Array(await file.arrayBuffer()));
  if (text === undefined) throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

/** Shows what a picked or dropped file would add. Nothing is saved or run yet. */
export async function importFile(file: File): Promise<void> {
  if (file.size > limits.configBytes) {
    throw new Error(`${file.name} is larger than ${formatBytes(limits.configBytes)}, the limit for a configuration.`);
  }
  // A browser does not tell where the file is, and a path to a copy would name the wrong project.
  openImport(
    host.kind === 'desktop' ? { path: await host.pathOf(file) } : { text: await textOf(file), name: file.name },
  );
}
