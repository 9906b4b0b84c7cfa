import { entryId, type EntryRef } from '../../state/desk/store';
import { FIELD, focusOnceDrawn } from '../../ui/focus';

/** Puts the focus in the entry's first field, or on its button if it has none. */
export const focusEntry = (at: EntryRef): void =>
  focusOnceDrawn(() =>
    document
      .querySelector(`[data-entry="${CSS.escape(entryId(at))}"]`)
      ?.closest('section')
      ?.querySelector(`[data-arguments] :is(${FIELD}, [aria-pressed]), [data-entry] button:enabled`),
  );
