import { useEffect, useId, useLayoutEffect, useMemo, useRef } from 'react';
import type { DiagramWindow } from '#shared/api/diagram';
import { drawingOf, HEAD_HEIGHT, type Shape } from '#shared/diagram/drawing';
import { sequenceOf, type Step } from '#shared/diagram/step';
import { plural } from '#shared/format';
import { revealRow } from '../log/store';
import { Button } from '../ui';
import styles from './diagram.module.css';
import { moveBy, onStepKey } from './steps';

const drawn = (shapes: Shape[]) =>
  shapes.map(({ tag: Tag, part, attributes, text }, index) => (
    <Tag key={index} data-part={part} {...attributes}>
      {text}
    </Tag>
  ));

export function Canvas({ stretch: { steps, before, after }, current }: { stretch: DiagramWindow; current?: Step }) {
  const { width, height, heads, lifelines, bands } = useMemo(() => drawingOf(sequenceOf(steps)), [steps]);
  const list = useRef<SVGSVGElement>(null);
  const currentId = useId();
  const first = bands.find(({ mark }) => mark.step === current);
  useEffect(() => list.current?.focus({ preventScroll: true }), []);
  useLayoutEffect(() => {
    const own = list.current?.querySelectorAll('[aria-selected=true]') ?? [];
    for (const band of [...own].reverse()) band.scrollIntoView({ block: 'nearest' });
  }, [first?.top, current?.row.id]);
  return (
    <div className={styles.canvas}>
      <div style={{ maxWidth: `${width / 14}rem`, minWidth: `${width / 22}rem` }}>
        <svg className={styles.heads} viewBox={`0 0 ${width} ${HEAD_HEIGHT}`}>
          {drawn(heads)}
        </svg>
        {before > 0 && (
          <Button variant="ghost" size="small" onClick={() => moveBy(-1, steps[0]?.row.id)}>
            {plural(before, 'earlier row')}
          </Button>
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
          {bands.map(
            ({ mark, top, height: own }) =>
              mark.step === current && (
                <g key={top} className={styles.current}>
                  <rect y={top} width={width} height={own} />
                  <rect y={top} width={2} height={own} />
                </g>
              ),
          )}
          {drawn(lifelines)}
          {bands.map((band) => {
            const { step, shape, failed, text, toServer } = band.mark;
            const way =
              shape === 'note' || shape === 'remark' ? '' : `${toServer ? 'To' : 'From'} ${step.row.server}: `;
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
                onClick={() => revealRow(step.row.id)}
              >
                <rect width={width} height={band.height} fill="transparent" />
                {drawn(band.shapes)}
              </g>
            );
          })}
        </svg>
        {after > 0 && (
          <Button variant="ghost" size="small" onClick={() => moveBy(1, steps.at(-1)?.lastId)}>
            {plural(after, 'later row')}
          </Button>
        )}
      </div>
    </div>
  );
}
