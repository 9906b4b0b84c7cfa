// A server's session id lets whoever holds it act in that session, so a file that may be shared holds only a mask.
// The data folder remembers the id, and the file can be resumed on the machine that made it.
import { join } from 'node:path';
import { hasMask, replaceMasks } from '#shared/secrets/masks';
import { FailureError } from '../../system/failure';
import { dataFolder, dataSubfolder, digest, readIfPresent, writeAtomically } from '../../system/files';
import type { Vault } from './vault';

/** Whether a mask stands for a session id, in an export or in a saved file. */
export const isSessionMask = (name: string): boolean => /^session-(?:id(?:-\d+)?|[\da-f]{20})$/.test(name);

const FOLDER = 'server-sessions';

/** Puts the ids back into `text`. */
export const recallSessionIds = (text: string): string =>
  replaceMasks(text, (name) => {
    const id = /^session-[\da-f]+$/.test(name) ? readIfPresent(join(dataFolder(), FOLDER, name)) : undefined;
    if (id !== undefined) return id;
    const message = 'The session id is masked in this file, and the data folder does not hold it.';
    throw new FailureError({ message, hint: 'Start a new session.', cause: 'session-lost' });
  });

/** An id that the data folder refuses is masked all the same, and `onUnkept` is told why. */
export function sessionIdHider(vault: Vault, onUnkept?: (error: unknown) => void): (id: string) => string {
  const masks = new Map<string, string>();
  return (id) => {
    let mask = hasMask(id) ? id : masks.get(id);
    if (mask === undefined) {
      const name = `session-${digest(id)}`;
      try {
        writeAtomically(join(dataSubfolder(FOLDER), name), id);
      } catch (error) {
        onUnkept?.(error);
      }
      masks.set(id, (mask = vault.keep(name, id)));
    }
    return mask;
  };
}
