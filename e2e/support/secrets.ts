import { escapeJson } from '#shared/secrets/masks';
import { fillMasks } from '../../electron/engine/recording/masking/vault';

/** Undoes `splitSecrets`. Throws for a mask with no value. */
export const joinSecrets = (config, secrets) =>
  JSON.parse(fillMasks(JSON.stringify(config), (name) => secrets[name], escapeJson));
