import type { ReactNode } from 'react';
import { plural } from '#shared/format';
import { formatEdge, formatLatency, LATENCY_FIGURES, type Latency } from '#shared/stats/latency';
import styles from './chart.module.css';

const AXIS_LABELS = 6;

export function Figures({ figures }: { figures: [label: string, value: ReactNode][] }) {
  return (
    <dl className={styles.figures}>
      {figures.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function LatencyChart({ latency }: { latency: Latency }) {
  const { histogram } = latency;
  const tallest = Math.max(...histogram.map(({ count }) => count));
  const labelEvery = Math.ceil(histogram.length / AXIS_LABELS);
  return (
    <>
      <Figures figures={LATENCY_FIGURES.map((figure) => [figure, formatLatency(latency[figure])])} />
      <ol className={styles.histogram} aria-label="Latency histogram">
        {histogram.map(({ from, to, count }, bin) => {
          const description = `${formatEdge(from)} to ${formatEdge(to)}: ${plural(count, 'answer')}`;
          return (
            <li key={from} title={description} aria-label={description}>
              {count > 0 && <div style={{ height: `${(100 * count) / tallest}%` }} />}
              {bin % labelEvery === 0 && <span aria-hidden>{formatEdge(from)}</span>}
            </li>
          );
        })}
      </ol>
    </>
  );
}
