import { formatDuration } from '#shared/format';
import type { Row } from '#shared/log/rows';
import { engine } from '../../../state/engine';
import { useEngineQuery } from '../../../state/queries';
import styles from './timing.module.css';

/** The phases of a row's HTTP exchange. */
export function Timing({ row: { id, httpStatus, durationMs } }: { row: Row }) {
  const { data } = useEngineQuery(['exchangeTiming', id, httpStatus], () => engine.exchangeTiming(id));
  const phases = [
    { name: 'Connect', about: 'Looking up the name and opening the socket', ms: data?.connectMs },
    { name: 'TLS', about: 'The handshake, after connecting', ms: data?.tlsMs },
    { name: 'First byte', about: 'From the start to the head of the response', ms: data?.firstByteMs },
    { name: 'Total', about: 'From the start to the whole answer', ms: durationMs },
  ];
  return (
    <section aria-label="Timing">
      <dl className={styles.phases}>
        {phases.map(({ name, about, ms }) => (
          <div key={name} title={about}>
            <dt>{name}</dt>
            <dd>{ms === undefined ? '–' : formatDuration(ms)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
