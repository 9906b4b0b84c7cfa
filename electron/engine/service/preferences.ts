// The theme and the pane sizes. A browser keeps its storage by port, and the port changes with each launch.
// This is read before the page is served, so it loads no schema library.
import { join } from 'node:path';
import { asObject, dig, tryParse } from '#shared/json/value';
import { dataFolder, dataSubfolder, readIfPresent, writeAtomically } from '../system/files';

const FILE = 'preferences.json';
const VERSION = 1;

/** Never throws, since the page must load with the defaults whatever has become of the file. */
export function readPreferences(): Record<string, unknown> {
  try {
    return asObject(dig(tryParse(readIfPresent(join(dataFolder(), FILE)) ?? ''), 'values'));
  } catch {
    return {};
  }
}

export function storePreference(name: string, value: string): void {
  const values = { ...readPreferences(), [name]: value };
  writeAtomically(join(dataSubfolder(), FILE), JSON.stringify({ version: VERSION, values }));
}
