import { DEMO_FAULTS } from '#shared/servers/faults';
import { Button } from '../../ui';
import { STOPS } from './stops';
import styles from './tour.module.css';

/** The first screen's offer of the demo's faults. */
export function Tour() {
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
