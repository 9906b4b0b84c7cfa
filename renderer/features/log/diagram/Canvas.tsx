import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { DiagramWindow } from '#shared/api/diagram';
import { drawingOf, type SvgNode } from '#shared/diagram/drawing';
import { partyOf, sequenceOf, type Step } from '#shared/diagram/step';
import { plural } from '#shared/format';
import { goToRow } from '../../../state/log/view';
import { QuietButton } from '../../../ui';
import styles from './diagram.module.css';
import { moveBy, onStepKey } from './steps';

const drawn = (shapes: SvgNode[]) =>
  shapes.map(({ tag: Tag, part, attributes, text }, index) => (
    <Tag key={index} data-part={part} {...attributes}>
      {text}
    </Tag>
  ));

/** The canvas's width in the drawing's units, which grow with the page's text. */
function useRoom() {
  const canvas = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState<number>();
  useLayoutEffect(() => {
    const element = canvas.current as HTMLDivElement;
    const measure = () =>
      setRoom(Math.floor((element.clientWidth * 16) / parseFloat(getComputedStyle(document.documentElement).fontSize)));
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return { canvas, room };
}

export function Canvas({ stretch: { steps, before, after }, current }: { stretch: DiagramWindow; current: Step }) {
  const { canvas, room } = useRoom();
  const { width, height, headHeight, heads, lifelines, bands } = useMemo(
    () => drawingOf(sequenceOf(steps), room),
    [steps, room],
  );
  const list = useRef<SVGSVGElement>(null);
  const extents = useRef<SVGGElement>(null);
  const currentId = useId();
  const currentBands = bands.filter(({ mark }) => mark.step === current);
  const [first] = currentBands;
  useEffect(() => {
    // Arrow keys that are walking along the tabs must go on doing so.
    if (document.activeElement?.role !== 'tab') list.current?.focus({ preventScroll: true });
  }, []);
  useLayoutEffect(() => {
    // The first message comes last, so it stays in view if the answer is too far off.
    for (const extent of [...(extents.current?.children ?? [])].reverse())
      extent.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [first?.top, current.row.id, room]);
  return (
    <div ref={canvas} className={styles.canvas}>
      <div style={{ maxWidth: `${width / 14}rem`, minWidth: `${width / 16}rem` }}>
        <svg className={styles.heads} viewBox={`0 0 ${width} ${headHeight}`}>
          {drawn(heads)}
        </svg>
        {before > 0 && (
          <QuietButton onClick={() => moveBy(-1, steps[0]?.row.id)}>{plural(before, 'earlier row')}</QuietButton>
        )}
        <svg
          ref={list}
          role="listbox"
          aria-label="Messages"
          aria-activedescendant={first && currentId}
          tabIndex={0}
          viewBox={`0 0 ${width} ${height}`}
          onKeyDown={onStepKey}
        >
          {currentBands.map(({ top, height: own }) => (
            <g key={top} className={styles.current}>
              <rect y={top} width={width} height={own} />
              <rect y={top} width={2} height={own} />
            </g>
          ))}
          <g ref={extents} fill="transparent">
            {currentBands.map(({ top, height: own, left, right }) => (
              <rect key={top} x={left} y={top} width={right - left} height={own} />
            ))}
          </g>
          {drawn(lifelines)}
          {bands.map((band) => {
            const { step, shape, failed, text, toServer } = band.mark;
            const way = shape === 'note' || shape === 'remark' ? '' : `${toServer ? 'To' : 'From'} ${partyOf(step)}: `;
            return (
              <g
                key={`${step.row.id} ${shape} ${toServer}`}
                id={band === first ? currentId : undefined}
                role="option"
                aria-label={way + text}
                aria-selected={step === current}
                data-shape={shape}
                data-failed={failed}
                transform={`translate(0 ${band.top})`}
                onClick={() => goToRow(step.row.id)}
              >
                <rect width={width} height={band.height} fill="transparent" />
                {drawn(band.shapes)}
              </g>
            );
          })}
        </svg>
        {after > 0 && (
          <QuietButton onClick={() => moveBy(1, steps.at(-1)?.lastId)}>{plural(after, 'later row')}</QuietButton>
        )}
      </div>
    </div>
  );
}
