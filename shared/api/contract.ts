import type { Change } from '../contract/difference';

/** What a server's tools are compared with. */
export type Baseline =
  { kind: 'previous' } | { kind: 'server'; serverId: string } | { kind: 'file'; path: string; name: string };

export interface ContractReport {
  toolCount: number;
  changes: Change[];
}

export interface ContractApi {
  /** Gives `null` if there was no previous connection to compare with. */
  compareContract(serverId: string, baseline: Baseline): Promise<ContractReport | null>;
  /** One tool's definition before and after, laid out for a diff. It is empty where there is no such tool. */
  contractDefinitions(serverId: string, baseline: Baseline, tool: string): Promise<[before: string, after: string]>;
  /** Resolves to the number of tools. */
  saveContract(serverId: string, path: string): Promise<number>;
}
