// What a person types beside the traffic: notes and drafts.
import { tryParse } from '#shared/json/value';
import { mapStrings } from '#shared/secrets/json-values';
import { hasMask, maskName, maskOf, type Hide } from '#shared/secrets/masks';
import type { Vault } from './vault';

const MAX_NESTING = 4;

/** A half-typed secret is not worth remembering, and its mask must never be filled with another of the same name. */
const forgetting =
  (vault: Vault): Hide =>
  (name, value, how) => {
    if (vault.reveal(name) === value) return vault.notice(name, value, how);
    return hasMask(value) || vault.table.isPlain(name, value) ? value : maskOf(`draft-${maskName(name)}`);
  };

export const maskNote = (note: string, vault: Vault): string =>
  vault.masked(note, { source: 'received', hide: forgetting(vault) });

/** The window's selection and drafts. A draft is JSON text in a string, and may hold further drafts or header lines. */
export function maskWindowState(windowState: string, vault: Vault, nesting = 0): string {
  const isJson = /^\s*[{[]/.test(windowState) && tryParse(windowState) !== undefined;
  const inner = (text: string) =>
    nesting < MAX_NESTING && /[:=]/.test(text) ? maskWindowState(text, vault, nesting + 1) : text;
  return vault.masked(isJson ? mapStrings(windowState, inner) : windowState, {
    isJson,
    source: 'sent',
    hide: forgetting(vault),
  });
}
