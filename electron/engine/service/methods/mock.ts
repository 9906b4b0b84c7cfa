import type { Server } from 'node:http';
import type { MockApi, RunningMock } from '#shared/api/mock';
import { GatedLog } from '../../model/gate/gated-log';
import { fixtureOf } from '../../model/fixture/from-log';
import { rowsInScope } from '../../model/filter/scope';
import { serveOverHttp } from '../../features/mock/http';
import { Mock } from '../../features/mock/mock';
import type { LogView } from './log';

/** By URL. They outlive a session and a window, and end with the engine's thread. */
const running = new Map<string, { shown: RunningMock; server: Server }>();

export const mockApi = ({ workspace: { recording, jobs, secrets } }: LogView): MockApi => ({
  startMock: (scope) =>
    jobs.run('mock', async (job) => {
      const fixture = fixtureOf(new GatedLog(await secrets.gate(job)), await rowsInScope(recording, scope));
      const mock = await job.pace(Mock.of(fixture, fixture.calls));
      const { url, server } = await serveOverHttp(mock, 0);
      const shown = { url, exchanges: mock.exchanges, tools: mock.implied.names('tools') };
      running.set(url, { shown, server });
      return shown;
    }),
  runningMocks: () => Array.from(running.values(), ({ shown }) => shown),
  stopMock(url) {
    running.get(url)?.server.close().closeAllConnections();
    running.delete(url);
  },
});
