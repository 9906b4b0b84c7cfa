import { formatCount } from '../format';

/** The kinds of work that may take seconds. `report` is the search for secrets before an export. */
export type OperationKind =
  'call' | 'repeat' | 'check' | 'replay' | 'export' | 'fixture' | 'mock' | 'contract' | 'session' | 'report';

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

/** As in "1,200 of 5,000 · Reading". */
export function formatProgress({ progress, total, message }: Progress): string {
  const amount = total ? `${formatCount(progress)} of ${formatCount(total)}` : formatCount(progress);
  return message === undefined ? amount : `${amount} · ${message}`;
}

export interface TaskStatus {
  taskId: string;
  status: string;
  message?: string;
}

/** Work that is under way. It belongs to its session, and so outlives a reload of the window. */
export interface OperationState {
  /** The `callId` of a call or a repeat, the server's id for a check, and otherwise the kind. */
  id: string;
  kind: OperationKind;
  serverId?: string;
  /** The row that began a call, once it is sent. */
  rowId?: number;
  progress?: Progress;
  /** Set when the server runs a call as a task. In 2025-11-25 a call asks for that with `"task": {}` in its params. */
  task?: TaskStatus;
}

export interface OperationsApi {
  /** A call, repeat, check or replay ends with what it has so far. Any other work rejects, with nothing changed. */
  cancel(id: string): void;
}
