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
  select(recording, rows) {
    const steps = new Steps(recording, listOf(rows));
    if (steps.edge(steps.move(0, limits.diagramSteps - 1), 1) === rows.length - 1) return rows;
    throw new Error(
      `A diagram holds at most ${formatCount(limits.diagramSteps)} steps. Narrow the rows with a filter.`,
    );
  },
  nothing: 'There are no rows to draw.',
  write(recording, rows, notes) {
    const steps = new Steps(recording, listOf(rows), notes).read(0, Infinity);
    for (const { row } of steps) {
      // These come from the index and from the person, not from the masked records.
      for (const key of ['server', 'method', 'name', 'preview', 'note'] as const)
        row[key] = recording.redact(row[key] ?? '');
    }
    return lines(sequenceOf(steps));
  },
});

export const svg = diagram(svgLines);
export const mermaid = diagram(mermaidLines);
