import type { Finding, FindingGroup } from '../rules/rule';

/** The findings of one rule on one server. */
export interface ServerFindings extends FindingGroup {
  serverId: string;
  server: string;
  muted: boolean;
}

export interface FindingsApi {
  /** Gravest first, and muted ones last. */
  findingGroups(): ServerFindings[];
  findingsOf(rowId: number): Finding[];
  muteRule(serverId: string, rule: string, muted: boolean): void;
}
