import { QueryClientProvider } from '@tanstack/react-query';
import { useEffect } from 'react';
import { isAnotherSession, useLogState, useWorkspace } from '../state/engine';
import { Slot } from '../state/feature';
import { host } from '../state/host';
import { preferences } from '../state/preferences';
import { queries } from '../state/queries';
import { useWindowState } from '../state/window-state';
import { deferred, Notice, PaneBoundary } from '../ui';
import { closeDialogs, DialogHost } from '../ui/dialogs';
import { SplitSizes } from '../ui/split-sizes';
import { Toaster } from '../ui/toast';
import styles from './app.module.css';
import { FileDrop } from './FileDrop';
import { FirstScreen } from './FirstScreen';
import { MenuBar } from './MenuBar';

const Workbench = deferred(() => import('./Workbench'));

const LINK_LOST = {
  message:
    'The window has lost its link to the engine and is trying to get it back. If Wirelens has stopped, start it again: the recording is on disk.',
};

useWorkspace.subscribe((now, before) => isAnotherSession(now, before) && closeDialogs());

function Screen() {
  const hasServers = useWorkspace(({ servers }) => servers.length > 0);
  const hasRows = useLogState(({ total, progress }) => total > 0 || progress !== undefined);
  const hasTabs = useWindowState(({ tabs }) => tabs.some(({ serverId }) => !serverId));
  return hasServers || hasRows || hasTabs ? <Workbench /> : <FirstScreen />;
}

export function App() {
  const ready = useWorkspace((workspace) => workspace.ready);
  const sessionId = useWorkspace(({ session }) => session?.id);
  const lost = useWorkspace((workspace) => workspace.lost);
  useEffect(() => {
    const idle = setTimeout(() => void Workbench.preload(), 100);
    return () => clearTimeout(idle);
  }, []);
  return (
    <QueryClientProvider client={queries}>
      <SplitSizes value={preferences}>
        <div className={styles.app}>
          {lost && <Notice className={styles.banner} failure={LINK_LOST} />}
          {host.kind === 'browser' && <MenuBar />}
          <Slot name="banners" />
          <PaneBoundary key={sessionId} name="The window">
            {ready && <Screen />}
          </PaneBoundary>
          <PaneBoundary name="This bar">
            <Slot name="overlays" />
          </PaneBoundary>
          <DialogHost />
          <FileDrop />
          <Toaster />
        </div>
      </SplitSizes>
    </QueryClientProvider>
  );
}
