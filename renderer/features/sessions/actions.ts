import type { SessionSummary } from '#shared/api/sessions';
import { formatBytes } from '#shared/format';
import { startOf } from '#shared/text-encoding';
import { saveWindowStateNow } from '../../state/keep-window-state';
import { engine, isAnotherSession, useWorkspace } from '../../state/engine';
import { host } from '../../state/host';
import { runOperation, saveAsOperation } from '../../state/operations';
import { askAgain } from '../../state/queries';
import { runReport } from '../../state/secrets/use-review';
import { askForText, askToConfirm, deferred, showDialog, toast } from '../../ui';

const SaveAsDialog = deferred(() => import('./SaveAsDialog'));

const EXTENSION = '.wirelens';

export const isRecording = async (file: File): Promise<boolean> =>
  file.name.endsWith(EXTENSION) || (await startOf(file)).startsWith('{"wirelens":');

export async function newSession(): Promise<void> {
  saveWindowStateNow();
  await engine.newSession();
}

export async function openSession(id: string): Promise<void> {
  saveWindowStateNow();
  await engine.openSession(id);
}

export async function openRecording(file: File): Promise<void> {
  const path = await runOperation('upload', `Reading ${file.name}`, () => host.pathOf(file));
  if (path === undefined) return;
  saveWindowStateNow();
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
  saveWindowStateNow();
  const report = runReport('session');
  const before = useWorkspace.getState();
  const next = await report.then(
    (found) => found && (found.values.length > 0 || found.problem ? 'review' : 'save'),
    // The dialog says why, and still offers to save.
    () => 'review',
  );
  if (isAnotherSession(useWorkspace.getState(), before)) return;
  if (next === 'review') showDialog(SaveAsDialog, { first: report });
  if (next === 'save') await writeSession();
}

export async function writeSession(): Promise<void> {
  const name = useWorkspace.getState().session?.name.replace(/[^\p{L}\p{N}]+/gu, '-') ?? 'session';
  if (await saveAsOperation('session', 'Saving the session', name.slice(0, 80) + EXTENSION, engine.saveSessionAs))
    toast('Saved the session as one file.', 'success');
}

export async function renameSession({ id, name }: { id: string; name: string }): Promise<void> {
  const chosen = await askForText({ title: 'Name the session', label: 'Name', initial: name, action: 'Save' });
  if (chosen === undefined) return;
  await engine.renameSession(id, chosen);
  askAgain('sessions');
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
  askAgain('sessions');
}
