import { useEffect, useState } from 'react';
import { importFile } from '../features/servers/library/dialogs';
import { slot } from '../state/feature';
import { toastError } from '../ui';
import styles from './app.module.css';

async function openFile(file: File): Promise<void> {
  // The later feature is asked first, since a fixture may begin as a recording does.
  for (const { accepts, open } of slot('files').toReversed()) if (await accepts(file)) return open(file);
  await importFile(file);
}

async function openDropped(files: File[]): Promise<void> {
  for (const file of files) await openFile(file);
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
