// Session storage outlasts a reload but not the window, so a secret typed into a draft is not left behind.
import { asObject, tryParse } from '#shared/json/value';

const KEY = 'desk';
let unsaved: object | undefined;

export const loadDesk = <Saved>(): Partial<Saved> =>
  asObject(tryParse(sessionStorage.getItem(KEY) ?? '')) as Partial<Saved>;

export function saveDesk(desk: object): void {
  unsaved = desk;
}

addEventListener('pagehide', () => unsaved && sessionStorage.setItem(KEY, JSON.stringify(unsaved)));
