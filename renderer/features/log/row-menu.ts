import { filterTerm } from '#shared/log/filter';
import type { Row } from '#shared/log/rows';
import { CALL_METHODS } from '#shared/wire/message';
import { canResend, editAndResend } from '../composer/store';
import { openInForm } from '../entry/open';
import { copyAsCurl, openExport, scopeOf } from '../exports/store';
import { openMock } from '../mock/store';
import type { MenuItem } from '../../ui';
import { copySelection } from './copy';
import { editNote, NOTE_SHORTCUT, removeNote } from './notes';
import { setQuery } from './store';

const filterItem = (label: string, query: string): MenuItem => ({ label, run: () => setQuery(query) });

/** Each group is given the row under the pointer, which is part of the selection. */
const GROUPS: ((row: Row) => MenuItem[])[] = [
  (row) => [
    ...(canResend(row) && CALL_METHODS.includes(row.method)
      ? [{ label: 'Open in Form', run: () => openInForm(row) }]
      : []),
    ...(canResend(row) ? [{ label: 'Edit and Resend', run: () => editAndResend(row) }] : []),
  ],
  (row) => [
    { label: row.note ? 'Edit the Note…' : 'Add a Note…', shortcut: NOTE_SHORTCUT, run: () => editNote(row) },
    ...(row.note ? [{ label: 'Remove the Note', run: () => removeNote(row) }] : []),
  ],
  (row) => [
    { label: 'Copy Message', shortcut: 'Mod+C', run: () => copySelection('message') },
    { label: 'Copy Response', run: () => copySelection('response') },
    ...(row.httpStatus && row.kind === 'request' ? [{ label: 'Copy as curl', run: copyAsCurl }] : []),
  ],
  () => [
    { label: 'Export…', run: () => openExport('selection') },
    { label: 'Serve as Mock', run: () => openMock(scopeOf('selection')) },
  ],
  ({ id, parent, kind, method, name }) => [
    ...(method ? [filterItem('Filter by This Method', filterTerm('method', method))] : []),
    ...(name ? [filterItem('Filter by This Name', filterTerm('name', name))] : []),
    ...(parent !== undefined || kind === 'request' ? [filterItem('Filter by This Call', `call:${parent ?? id}`)] : []),
  ],
];

export const rowMenu = (row: Row): MenuItem[] =>
  GROUPS.map((group) => group(row))
    .filter((items) => items.length > 0)
    .flatMap((items, index): MenuItem[] => (index > 0 ? ['separator', ...items] : items));
