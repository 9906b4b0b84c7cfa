import { existsSync } from 'node:fs';
import type { SessionsApi } from '#shared/api/sessions';
import { storePreference } from '../library/preferences';
import { serverShelf } from '../library/saved-servers';
import { storeSecrets } from '../library/secret-store';
import { forgetChoices } from '../secrets/choices';
import { maskNote } from '../secrets/mask-typed';
import { sessionIdHider } from '../secrets/session-ids';
import { listSessions, recordingPath, removeSession, storedSessions, updateEdits } from '../sessions/folder';
import { isLocked } from '../sessions/lock';
import { saveAs } from '../sessions/save-as';
import { Session } from '../sessions/session';
import type { App } from '../workspace/app';

/** Removes a session, and the secrets of the servers that nothing else mentions. */
async function deleteStored(id: string): Promise<void> {
  const sessions = storedSessions();
  const idsIn = (list: typeof sessions) =>
    list.flatMap(({ edits }) => (edits.servers ?? []).map((server) => server.id));
  const kept = new Set([
    ...idsIn(sessions.filter((other) => other.id !== id)),
    ...serverShelf.list().items.map(({ config }) => config.id),
  ]);
  removeSession(id);
  for (const serverId of idsIn(sessions.filter((other) => other.id === id))) {
    if (kept.has(serverId)) continue;
    forgetChoices(serverId);
    await storeSecrets(serverId, {});
  }
}

export function sessionsApi(app: App): SessionsApi {
  const isOpen = (id: string) => app.workspace.session.id === id;
  return {
    sessions: () => listSessions(app.workspace.session.id),
    newSession: () => app.switchTo(() => Session.create()),
    openSession: (id) => app.switchTo(() => (isOpen(id) ? undefined : Session.open(id))),
    openFile: (path, temporary) => app.openFile(path, temporary),
    renameSession: (id, name) =>
      isOpen(id) ? app.workspace.session.edit({ name }) : updateEdits(id, () => ({ name })),
    async deleteSession(id) {
      if (existsSync(recordingPath(id)) && isLocked(recordingPath(id)))
        throw new Error('Another process is still writing that session.');
      if (isOpen(id)) await app.switchTo(() => Session.create());
      await deleteStored(id);
    },
    saveSessionAs(path) {
      const { workspace } = app;
      return workspace.jobs.run('session', async (job) => {
        await workspace.deskSaved;
        await saveAs(await workspace.secrets.gate(job, { sessionIdHider }), workspace.session.edits, path, job);
      });
    },
    async setNote(rowId, note) {
      const { secrets, session } = app.workspace;
      if (!secrets.recalled) await secrets.recall();
      session.setNote(rowId, maskNote(note, secrets.vault));
    },
    storePreference,
    loadDesk: () => app.workspace.loadDesk(),
    saveDesk(sessionId, desk) {
      if (isOpen(sessionId)) app.workspace.saveDesk(desk);
    },
  };
}
