import { useState } from 'react';
import type { SavedCall } from '#shared/api/library';
import { errorMessage } from '#shared/format';
import { maskNamesIn } from '#shared/secrets/masks';
import { engine } from '../../../state/engine';
import { useServer } from '../../../state/servers';
import { Dialog, Notice, SubmitButton, TextInput, type DialogProps } from '../../../ui';
import { useIsSaved, useLibrary } from '../../../state/library';

/** A form refilled from the log holds masks, whose values only this run of the app knows. */
async function revealed({ params, serverId }: SavedCall): Promise<Record<string, string>> {
  const values = await Promise.all(
    maskNamesIn(params).map(async (name) => [name, await engine.reveal(name, serverId)] as const),
  );
  return Object.fromEntries(values.flatMap(([name, value]) => (typeof value === 'string' ? [[name, value]] : [])));
}

export default function CallDialog({ call, onClose }: DialogProps & { call: SavedCall }) {
  const [name, setName] = useState(call.name);
  const [problem, setProblem] = useState<string>();
  const calls = useLibrary((library) => library.calls);
  const [renaming] = useState(() => calls.some(({ id }) => id === call.id));
  const server = useServer(call.serverId);
  const unsaved = !useIsSaved(call.serverId) && !renaming && server?.config;
  const namesake = calls.find((other) => other.name === name.trim() && other.id !== call.id);

  async function save() {
    if (!name.trim()) throw new Error('Give the call a name.');
    if (renaming && namesake) throw new Error('Another saved call has that name.');
    if (unsaved) await engine.saveServer(unsaved);
    const { id, created } = namesake ?? call;
    await engine.saveCall({ ...call, id, created, name: name.trim() }, renaming ? {} : await revealed(call));
    onClose();
  }

  return (
    <Dialog
      title={renaming ? 'Rename the call' : 'Save this call'}
      onClose={onClose}
      onSubmit={() => void save().catch((error: unknown) => setProblem(errorMessage(error)))}
      aside={unsaved && <small>The server {unsaved.name} is saved with it.</small>}
      closeLabel="Cancel"
      actions={<SubmitButton>{namesake && !renaming ? 'Replace' : 'Save'}</SubmitButton>}
    >
      <TextInput
        aria-label="Name of the call"
        value={name}
        onFocus={({ target }) => target.select()}
        onText={setName}
      />
      {problem && <Notice message={problem} />}
    </Dialog>
  );
}
