import { showTabArea } from '../tabs';
import { entryId, select, type EntryRef } from '../window-state';
import { FIELD, focusOnceDrawn } from '../../ui/focus';

/** Shows the entry and puts the focus in the entry's first field, or on its button if it has none. */
export function focusEntry(at: EntryRef): void {
  select(at);
  showTabArea();
  focusOnceDrawn(() =>
    document
      .querySelector(`[data-entry="${CSS.escape(entryId(at))}"]`)
      ?.closest('section')
      ?.querySelector(`[data-arguments] :is(${FIELD}, [aria-pressed]), [data-entry] button:enabled`),
  );
}
