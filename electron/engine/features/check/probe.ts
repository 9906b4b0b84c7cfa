import { randomUUID } from 'node:crypto';
import type { ProbeResult } from './expect';
import type { ProbeClient } from './probe-client';

/** Gives `undefined` if the rule has nothing to say about this server. */
export type Probe = (client: ProbeClient) => Promise<ProbeResult | undefined>;

/** A date in the newer era, so that a server of both eras does not take the request for an older one. */
export const FUTURE_REVISION = '2099-01-01';
export const PAST_REVISION = '1999-01-01';

/** Names under .invalid never resolve. This one is only ever the value of a header. */
export const FOREIGN_HOST = 'wirelens-check.invalid';

export const inventedName = (): string => `wirelens-check-${randomUUID().slice(0, 13)}`;
export const inventedUri = (): string => `wirelens-check://missing/${inventedName()}`;
