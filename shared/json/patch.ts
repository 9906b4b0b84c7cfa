// Changes a document's values, and keeps the way that it is laid out.
import { compactJson, prettyJson } from './layout';
import { childSpans } from './spans';

/** Below this depth a changed value is written anew as a whole. */
const MAX_DEPTH = 32;

interface Layout {
  lineBreak: string;
  /** One level of indentation. Without it, a value stays on one line. */
  step?: string;
}

/** The white space that begins the line on which `text` ends, or `first` if that is its first line. */
const lastIndent = (text: string, first: string): string => {
  const lineStart = text.lastIndexOf('\n') + 1;
  return lineStart === 0 ? first : (/^[ \t]*/.exec(text.slice(lineStart))?.[0] ?? '');
};

/** How `text`, an object or array whose first line is indented by `indent`, is laid out. */
export function layoutOf(text: string, indent: string): Layout {
  const [, lineBreak, inner] = /^.[ \t]*(\r?\n)([ \t]*)/.exec(text) ?? [];
  if (lineBreak === undefined || inner === undefined) return { lineBreak: '\n' };
  return { lineBreak, step: inner.startsWith(indent) ? inner.slice(indent.length) : '  ' };
}

function laidOut(json: string, indent: string, { lineBreak, step }: Layout): string {
  if (step === undefined) return json;
  return prettyJson(json).replace(
    /\n( *)/g,
    (_all, spaces: string) => lineBreak + indent + step.repeat(spaces.length / 2),
  );
}

/** `written` with the value of `wanted`, which is compact. The parts that are the same in both keep their bytes. */
export function patched(written: string, wanted: string, indent: string, layout: Layout, depth = 0): string {
  if (compactJson(written) === wanted) return written;
  const [before, after] = [[...childSpans(written)], [...childSpans(wanted)]];
  const isInline = before.length > 0 && !written.includes('\n');
  const inner = isInline ? { lineBreak: layout.lineBreak } : layout;
  const alike =
    before.length > 0 && before.length === after.length && before.every(({ key }, at) => key === after[at]?.key);
  if (!alike || depth > MAX_DEPTH) return laidOut(wanted, indent, inner);
  let result = '';
  let kept = 0;
  let lineIndent = indent;
  for (const [at, { start, end }] of before.entries()) {
    const lead = written.slice(kept, start);
    lineIndent = lastIndent(lead, lineIndent);
    const value = wanted.slice(after[at]?.start, after[at]?.end);
    result += lead + patched(written.slice(start, end), value, lineIndent, inner, depth + 1);
    kept = end;
  }
  return result + written.slice(kept);
}
