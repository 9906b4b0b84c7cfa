import { hasMask, maskName, maskOf } from '#shared/secrets/masks';
import { hideInHeader, hideInJson, type Hide } from '#shared/secrets/places';
import type { Vault } from './vault';

/** A half-typed secret is not worth remembering, and its mask must never be filled with another of the same name. */
const forget: Hide = (name, value) => (value === '' || hasMask(value) ? value : maskOf(`draft-${maskName(name)}`));

const HEADER_LINE = /^([\w-]+)(: *)(.+)$/gm;

/** The window's selection and drafts, as they may be stored. */
export function maskDesk(text: string, vault: Vault): string {
  // A draft is JSON text, which may hold further drafts or header lines in its strings.
  if (!/^\s*[{[]/.test(text)) {
    return vault
      .mask(text)
      .replace(
        HEADER_LINE,
        (_line, name: string, colon: string, value: string) => name + colon + hideInHeader({ name, value }, forget),
      );
  }
  try {
    const nested = new Map<string, string>();
    JSON.parse(text, (_key, value: unknown) => {
      const masked = typeof value === 'string' ? maskDesk(value, vault) : value;
      if (masked !== value) nested.set(JSON.stringify(value), JSON.stringify(masked));
      return value;
    });
    return hideInJson(
      vault.maskJson([...nested].reduce((all, [plain, masked]) => all.replaceAll(plain, () => masked), text)),
      forget,
    );
  } catch {
    return hideInJson(vault.mask(text), forget);
  }
}
