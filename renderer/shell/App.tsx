import { useEffect } from 'react';
import { FirstScreen } from '../features/connect/FirstScreen';
import { ContractHost } from '../features/contract/ContractHost';
import { keepDesk } from '../state/desk/persistence';
import { useLink, useLogState, useWorkspace } from '../state/engine';
import { ExportHost } from '../features/exports/ExportHost';
import { host } from '../state/host';
import { JobBar } from '../state/jobs/JobBar';
import { MockHost } from '../features/mock/MockHost';
import { PaletteHost } from './palette/PaletteHost';
import { PresentationHost } from '../features/present/PresentationHost';
import { ReplayHost } from '../features/replay/ReplayHost';
import { FileDrop } from '../features/sessions/FileDrop';
import { SaveAsHost } from '../features/sessions/SaveAsHost';
import { SessionBar } from '../features/sessions/SessionBar';
import { useSettings } from '../features/settings/store';
import { TapHost } from '../features/tap/TapHost';
import { Notice, PaneBoundary } from '../ui';
import { Confirmer } from '../ui/confirm';
import { deferred } from '../ui/deferred';
import { Prompter } from '../ui/prompt';
import { Toaster } from '../ui/toast';
import styles from './app.module.css';
import { MenuBar } from './MenuBar';

const Workbench = deferred(() => import('./Workbench'));
const SettingsDialog = deferred(() => import('../features/settings/SettingsDialog'));

keepDesk();

export function App() {
  const ready = useWorkspace((workspace) => workspace.ready);
  const hasServers = useWorkspace(({ servers }) => servers.length > 0);
  const hasRows = useLogState(({ total, progress }) => total > 0 || progress !== undefined);
  const sessionId = useWorkspace(({ session }) => session?.id);
  const lost = useLink((link) => link.lost);
  const editing = useSettings((settings) => settings.config);
  useEffect(() => {
    const idle = setTimeout(() => void Workbench.preload(), 100);
    return () => clearTimeout(idle);
  }, []);
  return (
    <div className={styles.app}>
      {lost && (
        <Notice
          className={styles.banner}
          failure={{
            message:
              'The window has lost its link to the engine and is trying to get it back. If Wirelens has stopped, start it again: the recording is on disk.',
          }}
        />
      )}
      {host.kind === 'browser' && <MenuBar />}
      <SessionBar />
      <PaneBoundary name="Save As">
        <SaveAsHost />
      </PaneBoundary>
      <JobBar kind="session" banner />
      <JobBar kind="upload" banner />
      <JobBar kind="mock" banner />
      <PaneBoundary key={sessionId} name="The window">
        {ready && (hasServers || hasRows ? <Workbench /> : <FirstScreen />)}
      </PaneBoundary>
      <PaneBoundary name="The settings">{editing && <SettingsDialog initial={editing} />}</PaneBoundary>
      <PaneBoundary name="This dialog">
        <ExportHost />
        <ReplayHost />
        <MockHost />
        <ContractHost />
        <TapHost />
      </PaneBoundary>
      <PaneBoundary name="The palette">
        <PaletteHost />
      </PaneBoundary>
      <PaneBoundary name="The presentation">
        <PresentationHost />
      </PaneBoundary>
      <FileDrop />
      <Confirmer />
      <Prompter />
      <Toaster />
    </div>
  );
}
