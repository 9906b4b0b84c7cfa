import { X } from 'lucide-react';
import { useState, type KeyboardEvent, type PointerEvent } from 'react';
import type { Timeline } from '#shared/api/stats';
import { formatDuration, plural } from '#shared/format';
import { timeRangeIn, timeRangeText, withTimeRange, type TimeRange } from '#shared/stats/time-range';
import { engine } from '../../../state/engine';
import { clamp } from '../../../state/log/geometry';
import { setQuery, useLog } from '../../../state/log/view';
import { useEngineQuery } from '../../../state/queries';
import { IconButton } from '../../../ui';
import { SPARINGLY } from './store';
import { barsPath, busyBucketFrom, placeOf, spanOf } from './timeline-geometry';
import styles from './timeline.module.css';

const HELP = 'Drag to filter by time. Or use the arrow keys, with Shift to extend, then Enter. Escape clears.';

/** A range that is being chosen. It keeps its timeline, so that new traffic cannot move the axis under the hand. */
interface Draft {
  timeline: Timeline;
  anchor: number;
  head: number;
}

const filterTo = (range?: TimeRange) => setQuery(withTimeRange(useLog.getState().query, range));

function describe({ timeline, anchor, head }: Draft): string {
  const { range, count, errors } = spanOf(timeline, anchor, head);
  return `${timeRangeText(range).replace('..', ' to ')}: ${plural(count, 'row')}${errors ? `, ${plural(errors, 'error')}` : ''}`;
}

function Bars({ timeline: { counts, errors, idle } }: { timeline: Timeline }) {
  const tallest = Math.max(...counts);
  return (
    <svg aria-hidden viewBox={`0 0 ${counts.length} 1`} preserveAspectRatio="none">
      <path data-part="idle" d={idle.map((bucket) => `M${bucket + 0.3} .55h.4v.08h-.4z`).join('')} />
      <path data-part="rows" d={barsPath(counts, tallest)} />
      <path
        data-part="errors"
        d={
          errors.map((count, bucket) => (count ? `M${bucket} 0h.85v.16h-.85z` : '')).join('') +
          barsPath(errors, tallest)
        }
      />
    </svg>
  );
}

function Strip({ live }: { live: Timeline }) {
  const [draft, setDraft] = useState<Draft>();
  const query = useLog((log) => log.query);
  const timeline = draft?.timeline ?? live;
  const last = timeline.counts.length - 1;
  const filtered = timeRangeIn(query);
  const range = draft ? spanOf(timeline, draft.anchor, draft.head).range : filtered;
  const duration = formatDuration((timeline.edges.at(-1) ?? 0) / 1000);
  const share = (at: number) => (100 * placeOf(timeline, at)) / (last + 1);

  function bucketUnder({ clientX, currentTarget }: PointerEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return clamp(Math.floor(((clientX - left) / width) * (last + 1)), 0, last);
  }

  function settle(chosen?: Draft) {
    filterTo(chosen && spanOf(timeline, chosen.anchor, chosen.head).range);
    setDraft(undefined);
  }

  function press(event: PointerEvent) {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setDraft({ timeline, anchor: bucketUnder(event), head: bucketUnder(event) });
  }

  function drag(event: PointerEvent) {
    if (draft && event.currentTarget.hasPointerCapture(event.pointerId))
      setDraft({ ...draft, head: bucketUnder(event) });
  }

  // A click on a bar picks that bar, and one on nothing clears the range.
  const release = () => draft && settle(draft.anchor !== draft.head || timeline.counts[draft.head] ? draft : undefined);

  function onKeyDown(event: KeyboardEvent) {
    const resting = filtered && Math.floor(placeOf(timeline, filtered.from));
    const from = draft?.head ?? resting;
    const moves: Record<string, number | undefined> = {
      ArrowRight: busyBucketFrom(timeline, (from ?? -1) + 1, 1),
      ArrowLeft: busyBucketFrom(timeline, (from ?? last + 1) - 1, -1),
      Home: 0,
      End: busyBucketFrom(timeline, last, -1),
    };
    const head = moves[event.key];
    if (head !== undefined)
      setDraft({ timeline, head, anchor: event.shiftKey ? clamp(draft?.anchor ?? resting ?? head, 0, last) : head });
    else if (event.key === 'Enter' && draft) settle(draft);
    else if (event.key === 'Escape' && draft) setDraft(undefined);
    else if (event.key === 'Escape') settle();
    else return;
    event.preventDefault();
  }

  return (
    <>
      <div
        role="slider"
        tabIndex={0}
        className={styles.track}
        title={HELP}
        aria-label="Timeline"
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={draft?.head ?? 0}
        aria-valuetext={draft ? describe(draft) : filtered ? 'Filtered by time' : `The whole log, ${duration}`}
        onPointerDown={press}
        onPointerMove={drag}
        onPointerUp={release}
        onPointerCancel={() => setDraft(undefined)}
        onBlur={() => setDraft(undefined)}
        onKeyDown={onKeyDown}
      >
        <Bars timeline={timeline} />
        {range && (
          <div className={styles.range} style={{ left: `${share(range.from)}%`, right: `${100 - share(range.to)}%` }} />
        )}
        {draft && <span className={styles.readout}>{describe(draft)}</span>}
      </div>
      <div className={styles.end}>
        {filtered ? <IconButton icon={X} label="Clear the time range" onClick={() => settle()} /> : duration}
      </div>
    </>
  );
}

export function TimelineStrip() {
  const live = useEngineQuery(['timeline'], () => engine.timeline(), SPARINGLY).data?.answer;
  return <div className={styles.strip}>{live?.counts.some(Boolean) && <Strip live={live} />}</div>;
}
