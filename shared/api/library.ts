import type { ServerConfig } from '../servers/config';

export interface LibraryApi {
  savedServers(): ServerConfig[];
}
