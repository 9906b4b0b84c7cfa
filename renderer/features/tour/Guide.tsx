import { X } from 'lucide-react';
import { DEMO_FAULTS, type DemoFault } from '#shared/servers/faults';
import { Button, IconButton } from '../../ui';
import { STOPS, useTour } from './stops';
import styles from './tour.module.css';
import { visit } from './visit';

const end = () => useTour.setState({ fault: undefined });

export default function Guide({ fault }: { fault: DemoFault }) {
  const number = DEMO_FAULTS.indexOf(fault) + 1;
  const next = DEMO_FAULTS[number];
  return (
    <section aria-label="Tour" className={styles.guide}>
      <span className={styles.place}>
        {number} of {DEMO_FAULTS.length}
      </span>
      <p role="status">
        <strong>{STOPS[fault].title}.</strong> {STOPS[fault].guide}
      </p>
      <Button size="small" onClick={() => (next ? visit(next) : end())}>
        {next ? `Next: ${STOPS[next].title}` : 'Finish'}
      </Button>
      <IconButton icon={X} label="End the tour" onClick={end} />
    </section>
  );
}
