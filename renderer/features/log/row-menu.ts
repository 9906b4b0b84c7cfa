import { filterTerm } from '#shared/log/filter';
import type { Row } from '#shared/log/rows';
import { slot } from '../../state/feature';
import { copyAsCurl, openExport } from './exports/scope';
import type { MenuItem } from '../../ui';
import { copySelection } from './copy';
import { editNote, NOTE_SHORTCUT, removeNote } from './notes';
import { setQuery } from '../../state/log/view';

const filterItem = (label: string, query: string): MenuItem => ({ label, run: () => setQuery(query) });

/** Each group is given the row under the pointer, which is part of the selection. */
const GROUPS: ((row: Row) => MenuItem[])[] = [
  (row) => [
    { label: row.note ? 'Edit the Note…' : 'Add a Note…', shortcut: NOTE_SHORTCUT, run: () => editNote(row) },
    ...(row.note ? [{ label: 'Remove the Note', run: () => removeNote(row) }] : []),
  ],
  (row) => [
    { label: 'Copy Message', shortcut: 'Mod+C', run: () => copySelection('message') },
    { label: 'Copy Response', run: () => copySelection('response') },
    ...(row.httpStatus && row.kind === 'request' ? [{ label: 'Copy as curl', run: copyAsCurl }] : []),
    { label: 'Export…', run: () => openExport('selection') },
  ],
  ({ id, parent, kind, method, name }) => [
    ...(method ? [filterItem('Filter by This Method', filterTerm('method', method))] : []),
    ...(name ? [filterItem('Filter by This Name', filterTerm('name', name))] : []),
    ...(parent !== undefined || kind === 'request' ? [filterItem('Filter by This Call', `call:${parent ?? id}`)] : []),
  ],
];

export const rowMenu = (row: Row): MenuItem[] =>
  [...slot('rowActions'), ...GROUPS]
    .map((group) => group(row))
    .filter((items) => items.length > 0)
    .flatMap((items, index): MenuItem[] => (index > 0 ? ['separator', ...items] : items));
