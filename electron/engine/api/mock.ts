import type { Server } from 'node:http';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { MockApi, RunningMock } from '#shared/api/mock';
import { fixtureOf } from '../fixtures/from-recording';
import { rowsInScope } from '../log/scope';
import { serveOverHttp } from '../mock/http';
import { Mock } from '../mock/mock';
import type { LogView } from './log';

const SLICE_EXCHANGES = 200;

/** By URL. They outlive a session and a window, and end with the engine's thread. */
const running = new Map<string, { shown: RunningMock; server: Server }>();

export const mockApi = ({ workspace: { recording } }: LogView): MockApi => ({
  async startMock(scope) {
    const fixture = fixtureOf(recording, await rowsInScope(recording, scope));
    const mock = new Mock({ ...fixture, exchanges: [] });
    let exchanges = 0;
    for (const exchange of fixture.exchanges) {
      mock.add(exchange);
      if (++exchanges % SLICE_EXCHANGES === 0) await yieldToEvents();
    }
    const { url, server } = await serveOverHttp(mock, 0);
    const shown = { url, exchanges, tools: mock.implied.names('tools') };
    running.set(url, { shown, server });
    return shown;
  },
  runningMocks: () => Array.from(running.values(), ({ shown }) => shown),
  stopMock(url) {
    running.get(url)?.server.close().closeAllConnections();
    running.delete(url);
  },
});
