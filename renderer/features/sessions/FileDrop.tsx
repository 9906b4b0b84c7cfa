import { useEffect, useState } from 'react';
import { startOf } from '#shared/text-encoding';
import { importFile } from '../library/import-file';
import { isFixture, openFixture } from '../replay/store';
import { toastError } from '../../ui';
import { EXTENSION, openRecording } from './actions';
import styles from './sessions.module.css';

async function openDropped(files: File[]): Promise<void> {
  for (const file of files) {
    if (await isFixture(file)) return openFixture(file);
    const isRecording = file.name.endsWith(EXTENSION) || (await startOf(file)).startsWith('{"wirelens":');
    await (isRecording ? openRecording(file) : importFile(file));
  }
}

const carriesFiles = (event: DragEvent) => event.dataTransfer?.types.includes('Files');

/** Takes files that are dropped anywhere on the window. */
export function FileDrop() {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!carriesFiles(event)) return;
          event.preventDefault();
          event.stopPropagation();
          handle(event);
        },
        { capture: true, signal: listening.signal },
      );
    on('dragover', () => setHovering(true));
    on('dragleave', ({ relatedTarget }) => setHovering(relatedTarget !== null));
    on('drop', ({ dataTransfer }) => {
      setHovering(false);
      openDropped([...(dataTransfer?.files ?? [])]).catch(toastError);
    });
    return () => listening.abort();
  }, []);
  return (
    hovering && (
      <div className={styles.drop}>
        Drop a session or fixture to open it, or a configuration to import it. Nothing runs.
      </div>
    )
  );
}
