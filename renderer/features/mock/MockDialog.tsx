import { Drama, Plug, Square } from 'lucide-react';
import type { RunningMock } from '#shared/api/mock';
import { listed } from '#shared/contract/difference';
import { plural } from '#shared/format';
import { newServer } from '#shared/servers/target';
import { engine, useEngineQuery } from '../../state/engine';
import { connect } from '../servers/actions';
import { Button, CopyButton, Dialog, EmptyState, Notice, toastError } from '../../ui';
import styles from './mock.module.css';
import { showMocks, useMocks } from './store';

const close = () => useMocks.setState({ open: false });

function MockRow({ url, exchanges, tools }: RunningMock) {
  function connectToMock() {
    close();
    connect(newServer({ kind: 'url', url }, {}, `mock :${new URL(url).port}`)).catch(toastError);
  }
  return (
    <li className={styles.mock}>
      <div>
        <div className={styles.address}>
          <code>{url}</code>
          <CopyButton text={url} label="Copy the URL" />
        </div>
        <p>
          {plural(exchanges, 'exchange')}
          {tools.length > 0 && ` · ${listed(tools)}`}
        </p>
      </div>
      <Button icon={Plug} onClick={connectToMock}>
        Connect
      </Button>
      <Button icon={Square} onClick={() => void engine.stopMock(url).then(showMocks, toastError)}>
        Stop
      </Button>
    </li>
  );
}

export default function MockDialog() {
  const version = useMocks((mocks) => mocks.version);
  const { data: mocks, error } = useEngineQuery(() => engine.runningMocks(), [version]);
  return (
    <Dialog title="Running mocks" onClose={close}>
      {error && <Notice failure={{ message: error }} />}
      {mocks?.length === 0 && (
        <EmptyState icon={Drama} title="No mock is running">
          Select rows in the log, and choose “Serve as mock” from their menu.
        </EmptyState>
      )}
      {!!mocks?.length && (
        <>
          <ul className={styles.mocks} aria-label="Mocks">
            {mocks.toReversed().map((mock) => (
              <MockRow key={mock.url} {...mock} />
            ))}
          </ul>
          <p className={styles.note}>
            Any MCP client on this machine gets the recorded answers there. A mock runs until you stop it or quit
            Wirelens. This list is in the Server menu.
          </p>
        </>
      )}
    </Dialog>
  );
}
