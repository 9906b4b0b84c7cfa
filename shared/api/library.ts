import type { Skipped } from '../import/imported';
import type { WrittenConfig } from '../import/write';
import type { ServerConfig } from '../servers/config';

export interface SavedServer {
  /** Secrets in it are masks. */
  config: ServerConfig;
  /** `false` for an entry that its host's configuration had switched off. */
  enabled: boolean;
}

export interface SavedCall {
  id: string;
  name: string;
  serverId: string;
  method: string;
  /** JSON text. Secrets in it are masks. */
  params: string;
  /** Milliseconds since 1970. */
  created: number;
}

export interface Library {
  /** By name. */
  servers: SavedServer[];
  /** Oldest first, so that a new call does not take another's shortcut. */
  calls: SavedCall[];
  /** Files that are damaged or from a newer Wirelens. They are left as they are. */
  problems: string[];
}

/** `name` is the name of a dropped file, whose folder is not known. */
export type ImportSource = { path: string } | { text: string; name?: string };

export interface ImportItem {
  /** As it will be saved, with its secrets masked. */
  config: ServerConfig;
  enabled: boolean;
  /** `update` replaces an earlier import that the person has not edited. `known` is saved already. */
  action: 'add' | 'update' | 'known';
  /** The command or URL that an update replaces, where no path proves that both come from one file. */
  replaces?: string;
}

export interface ImportPlan {
  items: ImportItem[];
  skipped: Skipped[];
}

export interface FoundConfig {
  host: string;
  path: string;
  /** How many servers it holds, or why it cannot be read. */
  summary: string;
}

/** `unreachable`: secrets belong in a keychain that does not answer, so none can be stored. */
export type SecretStorage = 'keychain' | 'file' | 'unreachable';

export interface LibraryApi {
  library(): Library;
  secretStorage(): Promise<SecretStorage>;
  /** Adds or replaces it, but one from a recording replaces none. Secrets may be typed out, or masks whose values it has. */
  saveServer(config: ServerConfig): Promise<ServerConfig>;
  /** The stored value behind a mask in a saved server's settings. */
  revealSaved(name: string, serverId: string): Promise<string | undefined>;
  duplicateServer(id: string): Promise<ServerConfig>;
  /** Its stored secrets go too. Its saved calls stay, and can run on another server. */
  deleteServer(id: string): Promise<void>;
  /** A configuration for one of `EXPORT_HOSTS`, with each secret turned into a variable. */
  exportServers(ids: string[], host: string): WrittenConfig;
  saveExport(ids: string[], host: string, path: string): Promise<void>;

  /** Adds or replaces it. Secrets in `params` go to the secret store. `revealed` has values for masks that are there already. */
  saveCall(call: SavedCall, revealed?: Record<string, string>): Promise<void>;
  deleteCall(id: string): Promise<void>;
  /** The call's params with its secrets filled in, to send. One that came from a variable is the connected server's. */
  paramsOfCall(id: string, serverId?: string): Promise<string>;

  /** The hosts' configuration files in their usual places that name a server. */
  findConfigs(): Promise<FoundConfig[]>;
  /** Changes nothing and runs nothing. */
  planImport(source: ImportSource): Promise<ImportPlan>;
  /** Saves the plan's items, except those at the positions in `leftOut`, and returns the rest. Those in `beside` are added, and update nothing. Runs nothing. */
  importServers(source: ImportSource, leftOut: number[], beside?: number[]): Promise<ImportPlan>;
}
