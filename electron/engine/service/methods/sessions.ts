import { existsSync } from 'node:fs';
import type { SessionsApi } from '#shared/api/sessions';
import { maskNote } from '../../recording/masking/mask-typed';
import { sessionIdHider } from '../../recording/masking/session-ids';
import { forgetChoices } from '../../storage/library/choices';
import { savedServers } from '../../storage/library/saved-servers';
import { storeSecrets } from '../../storage/library/secret-store';
import { listSessions, recordingPath, removeSession, storedSessions, updateEdits } from '../../storage/sessions/folder';
import { isLocked } from '../../storage/sessions/lock';
import { storePreference } from '../preferences';
import type { Service, Viewer } from '../service';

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

export function sessionsApi(service: Service, viewer: Viewer): SessionsApi {
  const { session } = viewer;
  const { secrets, store } = session;
  return {
    sessions: () => listSessions(Array.from(service.sessions, (open) => open.store.id)),
    newSession: () => service.show({}, viewer),
    openSession: (id) => service.show({ id }, viewer),
    openFile: (path, temporary) => service.show({ path, temporary }, viewer),
    renameSession(id, name) {
      const open = service.find(id);
      return open ? open.store.edit({ name }) : updateEdits(id, () => ({ name }));
    },
    async deleteSession(id) {
      if (existsSync(recordingPath(id)) && isLocked(recordingPath(id)))
        throw new Error('Another process is still writing that session.');
      await service.leave(id);
      await deleteStored(id);
    },
    saveSessionAs: (path) =>
      session.operations.run({ kind: 'session' }, async (operation) => {
        const [{ saveAs }] = await Promise.all([import('../../storage/sessions/save-as'), session.windowStateSaved]);
        await saveAs(await secrets.gate(operation, { sessionIdHider }), store.edits, path, operation);
      }),
    async setNote(rowId, note) {
      if (!secrets.recalled) await secrets.recall();
      store.setNote(rowId, maskNote(note, secrets.vault));
    },
    storePreference,
    loadWindowState: () => session.loadWindowState(),
    saveWindowState: (sessionId, windowState) => service.find(sessionId)?.saveWindowState(windowState),
  };
}
