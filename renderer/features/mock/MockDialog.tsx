import { Drama, Plug, Square } from 'lucide-react';
import type { RunningMock } from '#shared/api/mock';
import { listed } from '#shared/contract/difference';
import { plural } from '#shared/format';
import { newServer } from '#shared/servers/target';
import { engine } from '../../state/engine';
import { askAgain, useEngineQuery } from '../../state/queries';
import { connect } from '../../state/servers';
import { CopyButton } from '../../state/views/CopyButton';
import { Button, Dialog, EmptyState, Notice, type DialogProps } from '../../ui';
import styles from './mock.module.css';

function MockRow({ url, exchanges, tools, onClose }: RunningMock & DialogProps) {
  function connectToMock() {
    onClose();
    return connect(newServer({ kind: 'url', url }, {}, `mock :${new URL(url).port}`));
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
      <Button icon={Square} onClick={() => engine.stopMock(url).then(() => askAgain('runningMocks'))}>
        Stop
      </Button>
    </li>
  );
}

export default function MockDialog({ onClose }: DialogProps) {
  const { data: mocks, error } = useEngineQuery(['runningMocks'], () => engine.runningMocks());
  return (
    <Dialog title="Running mocks" onClose={onClose}>
      {error && <Notice message={error} />}
      {mocks?.length === 0 && (
        <EmptyState icon={Drama} title="No mock is running">
          Select rows in the log, and choose “Serve as mock” from their menu.
        </EmptyState>
      )}
      {!!mocks?.length && (
        <>
          <ul className={styles.mocks} aria-label="Mocks">
            {mocks.toReversed().map((mock) => (
              <MockRow key={mock.url} {...mock} onClose={onClose} />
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
