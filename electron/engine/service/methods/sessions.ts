import { existsSync } from 'node:fs';
import type { SessionsApi } from '#shared/api/sessions';
import { storePreference } from '../../storage/library/preferences';
import { savedServers } from '../../storage/library/saved-servers';
import { storeSecrets } from '../../storage/library/secret-store';
import { forgetChoices } from '../../storage/library/choices';
import { maskNote } from '../../recording/masking/mask-typed';
import { sessionIdHider } from '../../recording/masking/session-ids';
import { listSessions, recordingPath, removeSession, storedSessions, updateEdits } from '../../storage/sessions/folder';
import { isLocked } from '../../storage/sessions/lock';
import { saveAs } from '../../storage/sessions/save-as';
import { SessionStore } from '../../storage/sessions/store';
import type { App } from '../service';

/** Removes a session, and the secrets of the servers that nothing else mentions. */
async function deleteStored(id: string): Promise<void> {
  const sessions = storedSessions();
  const idsIn = (list: typeof sessions) =>
    list.flatMap(({ edits }) => (edits.servers ?? []).map((server) => server.id));
  const kept = new Set([
    ...idsIn(sessions.filter((other) => other.id !== id)),
    ...savedServers.list().items.map(({ config }) => config.id),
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
    newSession: () => app.switchTo(() => SessionStore.create()),
    openSession: (id) => app.switchTo(() => (isOpen(id) ? undefined : SessionStore.open(id))),
    openFile: (path, temporary) => app.openFile(path, temporary),
    renameSession: (id, name) =>
      isOpen(id) ? app.workspace.session.edit({ name }) : updateEdits(id, () => ({ name })),
    async deleteSession(id) {
      if (existsSync(recordingPath(id)) && isLocked(recordingPath(id)))
        throw new Error('Another process is still writing that session.');
      if (isOpen(id)) await app.switchTo(() => SessionStore.create());
      await deleteStored(id);
    },
    saveSessionAs(path) {
      const { workspace } = app;
      return workspace.jobs.run('session', async (job) => {
        await workspace.windowStateSaved;
        await saveAs(await workspace.secrets.gate(job, { sessionIdHider }), workspace.session.edits, path, job);
      });
    },
    async setNote(rowId, note) {
      const { secrets, session } = app.workspace;
      if (!secrets.recalled) await secrets.recall();
      session.setNote(rowId, maskNote(note, secrets.vault));
    },
    storePreference,
    loadWindowState: () => app.workspace.loadWindowState(),
    saveWindowState(sessionId, desk) {
      if (isOpen(sessionId)) app.workspace.saveWindowState(desk);
    },
  };
}
