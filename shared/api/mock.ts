import type { RowScope } from '../log/rows';

export interface RunningMock {
  url: string;
  exchanges: number;
  tools: string[];
}

export interface MockApi {
  /** Serves the rows' exchanges over HTTP on a free loopback port, until it is stopped or the app ends. */
  startMock(scope: RowScope): Promise<RunningMock>;
  runningMocks(): RunningMock[];
  stopMock(url: string): void;
}
