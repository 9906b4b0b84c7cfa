import { create } from 'zustand';
import type { Row } from '#shared/log/rows';
import { engine } from '../engine';
import { askForText } from '../ui';

export const NOTE_SHORTCUT = 'Mod+Shift+M';

/** Counts this window's edits, since a finished row is otherwise never read again. */
export const useNoteEdits = create(() => 0);

export async function setNote(rowId: number, note: string): Promise<void> {
  await engine.setNote(rowId, note);
  useNoteEdits.setState((count) => count + 1, true);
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
