import { tableAt, type Table } from '../document';
import { groupAt, type ConfigHost } from '../host';

/** Older settings have `"command": { "path", "args", "env" }`. */
function normalize(entry: Table): Table {
  const nested = tableAt(entry, 'command');
  return nested ? new Map([...entry, ...nested, ['command', nested.get('path') ?? null]]) : entry;
}

export const zed: ConfigHost = {
  name: 'Zed',
  userFiles: ({ platform, settings, config }) => [
    platform === 'win32' ? `${settings}/Zed/settings.json` : `${config}/zed/settings.json`,
  ],
  projectFile: '.zed/settings.json',
  groups: (root) => groupAt(root, ['context_servers'], { normalize }),
};
