import { loadEditors } from '../../ui/code/load';
import { deferred } from '../../ui/deferred';
import styles from './host.module.css';
import { usePresenting } from '../../state/presenting';

const Presentation = deferred(async () => {
  await loadEditors();
  return import('./Presentation');
});

export function PresentationHost() {
  return usePresenting() && <Presentation fallback={<div className={styles.curtain} />} />;
}
