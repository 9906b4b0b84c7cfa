import type { Server } from 'node:http';
import type { MockApi, RunningMock } from '#shared/api/mock';
import { rowsInScope } from '../../model/filter/scope';
import type { Session } from '../session/session';

/** By URL. They outlive a session and a window, and end with the engine's thread. */
const running = new Map<string, { shown: RunningMock; server: Server }>();

export const mockApi = ({ log, operations, secrets }: Session): MockApi => ({
  startMock: (scope) =>
    operations.run({ kind: 'mock' }, async (operation) => {
      const [{ fixtureOf }, { Mock }, { serveOverHttp }] = await Promise.all([
        import('../../model/fixture/from-log'),
        import('../../features/mock/mock'),
        import('../../features/mock/http'),
      ]);
      const fixture = fixtureOf(await secrets.gatedLog(operation), (await rowsInScope(log, scope)).rows);
      const mock = await operation.pace('Preparing', Mock.of(fixture, fixture.calls));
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
