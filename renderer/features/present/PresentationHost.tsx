import { useTour } from '../tour/store';
import { loadEditors } from '../../ui/code/load';
import { deferred } from '../../ui/deferred';
import styles from './host.module.css';
import { usePresenting } from './store';

const Presentation = deferred(async () => {
  await loadEditors();
  return import('./Presentation');
});
const Guide = deferred(() => import('../tour/Guide'));

/** What a demo adds to the window: the tour's guide, and presentation mode. */
export function PresentationHost() {
  const presenting = usePresenting();
  const fault = useTour((tour) => tour.fault);
  return (
    <>
      {fault && <Guide fault={fault} />}
      {presenting && <Presentation fallback={<div className={styles.curtain} />} />}
    </>
  );
}
