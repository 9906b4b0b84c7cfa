import type { Variable } from '../servers/config';
import { tableAt, type Table } from './document';

export interface Folders {
  home: string;
  /** Where desktop applications keep their settings. */
  settings: string;
  /** Where tools that follow the XDG convention do, also on macOS. */
  config: string;
  platform: string;
  env: Partial<Record<string, string>>;
}

/** A table of servers by name. */
export interface Group {
  entries: Table;
  project?: string;
  /** What the file says of its `${input:…}` variables, by id. */
  inputs?: Map<string, Partial<Variable>>;
  /** Rewrites an entry into the shape that most hosts share. */
  normalize?(entry: Table): Table;
}

/** How a host that fills in variables wants a server written. */
export interface Dialect {
  key: string;
  /** What stands before the name of an environment variable, inside `${…}`. */
  envPrefix: '' | 'env:';
  hasDefaults?: boolean;
  /** Whether it fills in `${userHome}` and `${workspaceFolder}`. */
  hasFolders?: boolean;
  hasInputs?: boolean;
  address(url: string, transport: 'http' | 'sse'): Record<string, string>;
}

export interface ConfigHost {
  name: string;
  userFiles: (folders: Folders) => string[];
  projectFile?: string;
  /** The servers that this host keeps somewhere other than under `mcpServers`. */
  groups?: (root: Table) => Group[];
  /** Whether the file is this host's, and `$NAME` in its env values is therefore a variable. */
  fillsUnbraced?: (root: Table, path: string) => boolean;
  dialect?: Dialect;
}

export function groupAt(root: Table, keys: string[], rest: Omit<Group, 'entries'> = {}): Group[] {
  const entries = tableAt(root, ...keys);
  return entries ? [{ entries, ...rest }] : [];
}
