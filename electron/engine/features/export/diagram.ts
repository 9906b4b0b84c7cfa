import { mermaidLines } from '#shared/diagram/mermaid';
import { sequenceOf, type Sequence } from '#shared/diagram/step';
import { svgLines } from '#shared/diagram/svg';
import { formatCount } from '#shared/format';
import { limits } from '#shared/limits';
import { Steps } from '../../model/views/steps';
import type { Format } from './format';

const listOf = (rows: number[]) => ({ count: rows.length, rowAt: (position: number) => rows[position] ?? 0 });

const diagram = (lines: (sequence: Sequence) => Iterable<string>): Format => ({
  holds: ['previews'],
  select(log, rows) {
    const steps = new Steps(log, listOf(rows));
    if (steps.edge(steps.move(0, limits.diagramSteps - 1), 1) === rows.length - 1) return rows;
    throw new Error(
      `A diagram holds at most ${formatCount(limits.diagramSteps)} steps. Narrow the rows with a filter.`,
    );
  },
  nothing: 'There are no rows to draw.',
  write(log, rows, notes) {
    const steps = new Steps(log, listOf(rows), notes).read(0, Infinity);
    for (const step of steps) step.row = { ...log.redactRow(step.row), preview: log.redact(step.row.preview) };
    return lines(sequenceOf(steps));
  },
});

export const svg = diagram(svgLines);
export const mermaid = diagram(mermaidLines);
