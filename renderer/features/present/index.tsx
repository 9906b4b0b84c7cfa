import type { Feature } from '../../state/feature';
import { usePresenting } from '../../state/presenting';
import { deferred } from '../../ui';
import { loadEditors } from '../../ui/code/load';
import { presentCommand } from './commands';
import styles from './host.module.css';

const Presentation = deferred(async () => {
  await loadEditors();
  return import('./Presentation');
});

const Overlay = () => usePresenting() && <Presentation fallback={<div className={styles.curtain} />} />;

export const present: Feature = { commands: [presentCommand], overlays: [Overlay] };
