import type { DemoFault } from '#shared/servers/faults';
import { sessionStore } from '../../state/engine';

/** The stop that the tour is at, and the server that it started for it. */
export const useTour = sessionStore<{ fault?: DemoFault; serverId?: string }>(() => ({}));
