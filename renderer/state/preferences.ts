import { asObject, asString, tryParse } from '#shared/json/value';
import { engine } from './engine';

const values = asObject(tryParse(document.documentElement.dataset.preferences ?? ''));

/** In place of `localStorage`, which a tab loses with its port. The engine keeps these in the data folder. */
export const preferences: Pick<Storage, 'getItem' | 'setItem'> = {
  getItem: (name) => asString(values[name]) ?? null,
  setItem(name, value) {
    if (values[name] === value) return;
    values[name] = value;
    // A lost link and a data folder that refuses have their own banners.
    engine.storePreference(name, value).catch(() => {});
  },
};
