import { clip } from '../format';
import type { Mark, Sequence } from './step';

const ARROWS = { request: '->>', response: '-->>', notification: '-)', lost: '--x' };
const LABEL_CHARS = 80;

/** Mermaid has no quotes for these texts. All that it could read as syntax, a directive, HTML or maths becomes an entity. */
const quoted = (text: string): string =>
  text.replace(/[^\p{L}\p{N} _.,/()·×…-]/gu, (char) => `#${char.codePointAt(0)};`) || '#32;';

function statement({ shape, lane, toServer, text }: Mark): string {
  const server = `S${lane + 1}`;
  if (shape === 'note') return `Note over C,${server}:wrap: ${quoted(text)}`;
  const label = quoted(clip(text, LABEL_CHARS));
  if (shape === 'remark') return `Note over ${server}: ${label}`;
  return `${(toServer ? ['C', server] : [server, 'C']).join(ARROWS[shape])}: ${label}`;
}

export function* mermaidLines({ lanes, marks }: Sequence): Generator<string> {
  yield 'sequenceDiagram';
  yield '  participant C as client';
  for (const [lane, name] of lanes.entries()) yield `  participant S${lane + 1} as ${quoted(name)}`;
  for (const mark of marks) yield `  ${statement(mark)}`;
}
