import type { ServerConfig } from '../servers/config';

export const TAP_SUFFIX = '-tap';
export const isTapSession = (id: string): boolean => id.endsWith(TAP_SUFFIX);

/** The newest run of one tapped server. */
export interface TapRun {
  sessionId: string;
  serverId: string;
  name: string;
  /** Milliseconds since 1970. */
  started: number;
  live: boolean;
}

export interface TapSnippet {
  /** For the host's configuration file, with a variable in place of each secret. */
  config: string;
  /** For a URL: starts the tap that `config` points to. */
  command?: string;
  /** The shell that `command` is written for, where a system has several kinds. */
  shell?: 'PowerShell';
  hasSecrets: boolean;
  /** The server's settings that neither `config` nor `command` carries. */
  lacks: string[];
}

export interface TapApi {
  /** Newest first. With `known`, it waits until there is a run whose session is not among them. */
  tapRuns(known?: string[]): Promise<TapRun[]>;
  tapSnippet(server: ServerConfig, hostName: string): Promise<TapSnippet>;
}
