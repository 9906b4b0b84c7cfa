import { DEMO_FAULTS } from '#shared/servers/faults';
import type { Feature } from '../../state/feature';
import { Button, deferred } from '../../ui';
import { STOPS, useTour } from './stops';
import styles from './tour.module.css';

const Guide = deferred(() => import('./Guide'));

function TourGuide() {
  const fault = useTour((state) => state.fault);
  return fault && <Guide fault={fault} />;
}

/** The first screen's offer of the demo's faults. */
function Tour() {
  return (
    <div role="group" aria-label="Tour of the classic faults" className={styles.offer}>
      <span>Tour a fault</span>
      {DEMO_FAULTS.map((fault) => (
        <Button key={fault} size="small" onClick={async () => (await import('./visit')).visit(fault)}>
          {STOPS[fault].title}
        </Button>
      ))}
    </div>
  );
}

export const tour: Feature = { firstScreen: [Tour], overlays: [TourGuide] };
