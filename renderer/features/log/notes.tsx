import { StickyNote } from 'lucide-react';
import type { Row } from '#shared/log/rows';
import { engine } from '../../state/engine';
import { askAgain } from '../../state/queries';
import { askForText, IconButton, offerUndo, toastError } from '../../ui';

export const NOTE_SHORTCUT = 'Mod+Shift+M';

async function setNote(rowId: number, note: string): Promise<void> {
  await engine.setNote(rowId, note);
  // A finished row is otherwise never read again.
  askAgain('detail');
  askAgain('diagramAround');
}

export async function removeNote({ id, note = '' }: Row): Promise<void> {
  await setNote(id, '');
  offerUndo('The note was removed.', () => void setNote(id, note).catch(toastError));
}

export async function editNote({ id, note }: Row): Promise<void> {
  const text = await askForText({
    title: `Note on row ${id}`,
    label: 'Note',
    initial: note,
    multiline: true,
    action: 'Save',
  });
  if (text !== undefined) await setNote(id, text);
}

export function NoteButton({ row }: { row: Row }) {
  const label = row.note ? 'Edit the note' : 'Add a note';
  return <IconButton icon={StickyNote} label={label} shortcut={NOTE_SHORTCUT} onClick={() => editNote(row)} />;
}
