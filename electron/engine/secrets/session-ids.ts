// A server's session id lets whoever holds it act in that session, so a file that may be shared holds only a mask.
// The data folder remembers the id, and the file can be resumed on the machine that made it.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasMask } from '#shared/secrets/masks';
import { dataSubfolder, OWNER_ONLY } from '../files';
import type { Vault } from './vault';

const pathOf = (name: string): string => join(dataSubfolder('server-sessions'), name);

export function sessionIdHider(vault: Vault): (id: string) => string {
  const masks = new Map<string, string>();
  return (id) => {
    let mask = hasMask(id) ? id : masks.get(id);
    if (mask === undefined) {
      const name = `session-${createHash('sha256').update(id).digest('hex').slice(0, 12)}`;
      writeFileSync(pathOf(name), id, { mode: OWNER_ONLY });
      masks.set(id, (mask = vault.keep(name, id)));
    }
    return mask;
  };
}
