import { engine } from '../../state/engine';
import type { Feature } from '../../state/feature';
import { selectedRows } from '../../state/log/view';
import { cancelOperation, runOperation } from '../../state/operations';
import { askAgain } from '../../state/queries';
import { OperationBar } from '../../state/views/OperationBar';
import { deferred, showDialog } from '../../ui';

const MockDialog = deferred(() => import('./MockDialog'));

const showMocks = () => showDialog(MockDialog, {});

/** Starts a mock that answers as the server did in the selected rows. */
async function serveSelection(): Promise<void> {
  cancelOperation('mock');
  if (!(await runOperation('mock', 'Preparing the mock', () => engine.startMock(selectedRows())))) return;
  askAgain('runningMocks');
  showMocks();
}

export const mock: Feature = {
  commands: [{ id: 'mock.show', title: 'Running Mocks…', menu: 'Server', run: showMocks }],
  rowActions: [() => [{ label: 'Serve as Mock', run: serveSelection }]],
  banners: [() => <OperationBar kind="mock" banner />],
};
