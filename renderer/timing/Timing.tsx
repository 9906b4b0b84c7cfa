import { formatDuration } from '#shared/format';
import type { Row } from '#shared/log/rows';
import { engine, useEngineQuery } from '../engine';
import styles from './timing.module.css';

/** The phases of a row's HTTP exchange, on one scale. */
export function Timing({ row: { id, httpStatus, durationMs } }: { row: Row }) {
  const { data } = useEngineQuery(() => engine.exchangeTiming(id), [id, httpStatus]);
  if (!data) return null;
  const { connectMs, tlsMs, firstByteMs } = data;
  const phases = [
    { name: 'Connect', about: 'Looking up the name and opening the socket', from: 0, ms: connectMs },
    { name: 'TLS', about: 'The handshake', from: connectMs ?? 0, ms: tlsMs },
    { name: 'First byte', about: 'From the start to the head of the response', from: 0, ms: firstByteMs },
    { name: 'Total', about: 'From the start to the whole answer', from: 0, ms: durationMs },
  ];
  const share = (ms: number) => `${(100 * ms) / Math.max(firstByteMs, durationMs ?? 0, 0.001)}%`;
  return (
    <section aria-label="Timing" className={styles.timing}>
      <dl>
        {phases.map(
          ({ name, about, from, ms }) =>
            ms !== undefined && (
              <div key={name} title={about}>
                <dt>{name}</dt>
                <dd>
                  <span>{formatDuration(ms)}</span>
                  <i style={{ marginLeft: share(from), width: share(ms) }} />
                </dd>
              </div>
            ),
        )}
      </dl>
    </section>
  );
}
