import { create } from 'zustand';
import type { SessionSummary } from '#shared/api/sessions';
import { formatBytes } from '#shared/format';
import { saveDeskNow } from '../../state/desk/persistence';
import { engine, useWorkspace } from '../../state/engine';
import { host } from '../../state/host';
import { runJob, saveAsJob } from '../../state/jobs/store';
import { runReport } from '../secrets/use-review';
import { askForText, askToConfirm, toast } from '../../ui';
import { closeSaveAs, useSaveAs } from './save-as';

export const EXTENSION = '.wirelens';

/** Counts this window's changes to the list of sessions. */
export const useSessionEdits = create(() => 0);
export const countEdit = () => useSessionEdits.setState((count) => count + 1, true);

export async function newSession(): Promise<void> {
  saveDeskNow();
  await engine.newSession();
}

export async function openSession(id: string): Promise<void> {
  saveDeskNow();
  await engine.openSession(id);
}

export async function openRecording(file: File): Promise<void> {
  const path = await runJob('upload', `Reading ${file.name}`, () => host.pathOf(file));
  if (path === undefined) return;
  saveDeskNow();
  await engine.openFile(path, host.kind === 'browser');
}

export async function pickRecording(): Promise<void> {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept: EXTENSION });
  await new Promise((settle) => {
    input.onchange = input.oncancel = settle;
    input.click();
  });
  const file = input.files?.[0];
  if (file) await openRecording(file);
}

/** Shows first what the file would mask and what it would not, if there is any such thing. */
export async function saveSessionAs(): Promise<void> {
  saveDeskNow();
  const report = runReport('session');
  useSaveAs.setState({ report }, true);
  const next = await report.then(
    (found) => found && (found.values.length > 0 || found.problem ? 'review' : 'save'),
    // The dialog says why, and still offers to save.
    () => 'review',
  );
  // Another Save As, or another session, has taken its place.
  if (useSaveAs.getState().report !== report) return;
  if (next === 'review') return useSaveAs.setState({ reviewing: true });
  closeSaveAs();
  if (next === 'save') await writeSession();
}

export async function writeSession(): Promise<void> {
  const name = useWorkspace.getState().session?.name.replace(/[^\p{L}\p{N}]+/gu, '-') ?? 'session';
  if (await saveAsJob('session', 'Saving the session', name.slice(0, 80) + EXTENSION, engine.saveSessionAs))
    toast('Saved the session as one file.', 'success');
}

export async function renameSession({ id, name }: { id: string; name: string }): Promise<void> {
  const chosen = await askForText({ title: 'Name the session', label: 'Name', initial: name, action: 'Save' });
  if (chosen === undefined) return;
  await engine.renameSession(id, chosen);
  countEdit();
}

export async function deleteSession({ id, name, source, bytes }: SessionSummary): Promise<void> {
  const question = source
    ? {
        title: `Take ${name} off the list?`,
        message: `The notes and drafts that you added go. ${source} stays as it is.`,
        action: 'Remove',
      }
    : {
        title: `Delete ${name}?`,
        message: `Its log (${formatBytes(bytes)}), notes and drafts are deleted for good.`,
        action: 'Delete',
      };
  if (!(await askToConfirm(question))) return;
  await engine.deleteSession(id);
  countEdit();
}
