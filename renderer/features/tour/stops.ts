import type { DemoFault } from '#shared/servers/faults';
import { sessionStore } from '../../state/engine';

interface Stop {
  title: string;
  tool: string;
  input: object;
  /** What to do, and what to look at. */
  guide: string;
}

export const STOPS: Record<DemoFault, Stop> = {
  'stray-print': {
    title: 'Stray print',
    tool: 'add_task',
    input: { title: 'Tag v1.2' },
    guide:
      'Call add_task. A print lands on the same line as the reply: the result says why no answer came, and the log has the line.',
  },
  crash: {
    title: 'Crash',
    tool: 'complete_task',
    input: { task_id: 'T-9' },
    guide:
      'Call complete_task. There is no T-9, and the server dies of it: the result and the log keep its stack trace.',
  },
  'broken-schema': {
    title: 'Broken schema',
    tool: 'list_tasks',
    input: { status: 'open' },
    guide:
      'Call list_tasks. The answer looks fine, but the result names each value that breaks the tool’s output schema.',
  },
  'slow-tool': {
    title: 'Slow tool',
    tool: 'list_tasks',
    input: { status: 'open' },
    guide:
      'Call list_tasks, and watch its row wait in the log. The Time column sets its three seconds beside the other calls.',
  },
  'changed-contract': {
    title: 'Changed contract',
    tool: 'add_task',
    input: { title: 'Tag v1.2' },
    guide: 'After a restart, add_task is marked as changed. Call it to see what the old arguments get.',
  },
};

/** The stop that the tour is at, and the server that it started for it. */
export const useTour = sessionStore<{ fault?: DemoFault; serverId?: string }>(() => ({}));
