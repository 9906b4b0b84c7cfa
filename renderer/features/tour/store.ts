import { create } from 'zustand';
import type { DemoFault } from '#shared/servers/faults';
import { resetWithSession } from '../sessions/lifetime';

/** The stop that the tour is at, and the server that it started for it. */
export const useTour = create<{ fault?: DemoFault; serverId?: string }>(() => ({}));
resetWithSession(useTour);
