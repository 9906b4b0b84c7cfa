// The geometry of a sequence diagram, which the window and the SVG export both draw. Text is monospaced, so that
// its width is known without measuring. `part` says what a shape is, and each side colours it.
import { clip } from '../format';
import type { Mark, Sequence } from './step';

export interface SvgNode {
  tag: 'path' | 'rect' | 'text';
  part: 'lifeline' | 'head' | 'name' | 'line' | 'tip' | 'number' | 'box' | 'backing' | 'label';
  attributes: Record<string, string | number>;
  text?: string;
}

export interface Band {
  mark: Mark;
  top: number;
  height: number;
  shapes: SvgNode[];
  /** What must be in view to read it: its text, and its server's head. */
  left: number;
  right: number;
}

export interface Drawing {
  width: number;
  /** Of the bands, which lie below the heads. */
  height: number;
  headHeight: number;
  heads: SvgNode[];
  lifelines: SvgNode[];
  bands: Band[];
}

const CHAR = 7.25;
const LINE = 16;
const BAND = 32;
const HEAD_ROW = 34;
const MARGIN = 8;
const CLIENT_X = 104;
/** Text keeps to the right of the row numbers. */
const TEXT_LEFT = CLIENT_X + 10;
const FIRST_GAP = { least: 120, most: 420 };
const GAP = { least: 68, most: 240 };
const MAX_NAME = GAP.most - 28;
const MAX_TEXT = 520;

const WIDE = /[\u{1100}-\u{115f}\u{2e80}-\u{d7a3}\u{f900}-\u{ff60}\u{1f300}-\u{3ffff}]/gu;
const widthOf = (text: string) => Math.ceil(text.replace(WIDE, '..').length * CHAR);

function fit(text: string, width: number): string {
  let length = Math.floor(width / CHAR);
  while (widthOf(clip(text, length)) > width) length--;
  return clip(text, length);
}

function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  // Scripts that are written without spaces may break after any character.
  for (const word of text.replace(WIDE, '$&\n').split(/\n|(?<= )/)) {
    const joined = `${lines.at(-1)}${word}`;
    if (lines.length > 0 && widthOf(joined.trimEnd()) <= width) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines.map((line) => fit(line.trimEnd(), width));
}

const path = (part: SvgNode['part'], d: string): SvgNode => ({ tag: 'path', part, attributes: { d } });

const words = (part: SvgNode['part'], text: string, x: number, y: number, textAnchor = 'middle'): SvgNode => ({
  tag: 'text',
  part,
  attributes: { x, y, textAnchor },
  text,
});

const box = (part: SvgNode['part'], middle: number, y: number, width: number, height: number): SvgNode => ({
  tag: 'rect',
  part,
  attributes: { x: middle - width / 2, y, width, height, rx: 4 },
});

interface Lane {
  name: string;
  x: number;
  headWidth: number;
  /** Heads that would touch take turns in two rows. */
  lowered: boolean;
}

interface Layout {
  lanes: Lane[];
  width: number;
  /** How wide a text may be. */
  textWidth: number;
}

const clamp = (value: number, { least, most }: { least: number; most: number }) =>
  Math.floor(Math.max(least, Math.min(value, most)));

const headWidthOf = (name: string) => Math.max(widthOf(name) + 12, 64);

/** Text is never scaled down. The lifelines move closer to fit `room`, as far as their names allow. */
function layOut(names: string[], room: number): Layout {
  const widths = names.map((name) => headWidthOf(fit(name, MAX_NAME)));
  const right = (widths.at(-1) ?? 0) / 2 + MARGIN;
  const span = room - CLIENT_X - right;
  const gaps = Math.max(names.length - 1, 0);
  const gap = clamp(span / (gaps + 2), GAP);
  const first = clamp(span - gaps * gap, FIRST_GAP);
  const crowded = gaps > 0 && widths.some((width) => width > gap - MARGIN);
  const lanes = names.map((whole, lane): Lane => {
    const neighbour = Math.min(gaps > 0 ? 2 * gap : Infinity, lane === 0 ? 2 * first - 64 : Infinity);
    const name = fit(whole, Math.min(MAX_NAME, neighbour - 18));
    return { name, x: CLIENT_X + first + lane * gap, headWidth: headWidthOf(name), lowered: crowded && lane % 2 === 1 };
  });
  const needed = CLIENT_X + first + gaps * gap + right;
  const width = Math.ceil(Math.max(needed, Math.min(room, TEXT_LEFT + MAX_TEXT + MARGIN)));
  return { lanes, width, textWidth: clamp(Math.min(width, room) - TEXT_LEFT - MARGIN, { least: 160, most: MAX_TEXT }) };
}

function arrow({ shape, toServer }: Mark, x: number): SvgNode[] {
  const [from, to] = toServer ? [CLIENT_X, x] : [x, CLIENT_X];
  const back = toServer ? -1 : 1;
  const y = BAND - 8;
  const end = shape === 'lost' ? to + back * 16 : to;
  const point = `M${end + back * 8} ${y - 4}L${end} ${y}L${end + back * 8} ${y + 4}`;
  const tip =
    shape === 'lost'
      ? path('line', `M${end - 4} ${y - 4}l8 8m0 -8l-8 8`)
      : shape === 'notification'
        ? path('line', point)
        : path('tip', `${point}Z`);
  const line = path('line', `M${from} ${y}H${end}`);
  if (shape === 'response' || shape === 'lost') line.attributes.strokeDasharray = '4 3';
  return [line, tip];
}

function draw(mark: Mark, { lanes, width, textWidth }: Layout): Omit<Band, 'mark' | 'top'> {
  const { x, headWidth } = lanes[mark.lane] as Lane;
  const boxed = mark.shape === 'note' || mark.shape === 'remark';
  const padding = boxed ? 20 : 6;
  const lines = mark.shape === 'note' ? wrap(mark.text, textWidth - padding) : [fit(mark.text, textWidth - padding)];
  const own = Math.max(0, ...lines.map(widthOf)) + padding;
  // On a long arrow the text stays near the server, so that both can be in view.
  const wanted = mark.shape === 'remark' ? x : (Math.max(CLIENT_X, x + headWidth / 2 - textWidth) + x) / 2;
  const middle = clamp(wanted, { least: TEXT_LEFT + own / 2, most: width - MARGIN - own / 2 });
  const extent = {
    left: Math.min(middle - own / 2, x - headWidth / 2),
    right: Math.max(middle + own / 2, x + headWidth / 2),
  };
  const labels = lines.map((line, index) => words('label', line, middle, (boxed ? 20 : BAND - 15) + index * LINE));
  if (!boxed) {
    const backing = box('backing', middle, 4, own, LINE + 1);
    return { ...extent, height: BAND, shapes: [backing, ...arrow(mark, x), ...labels] };
  }
  const height = lines.length * LINE + 8;
  // A wide box lies over several lifelines, so it points at its own.
  const pointer = mark.shape === 'remark' ? [path('tip', `M${x - 5} 4l5 -5l5 5Z`)] : [];
  return { ...extent, height: height + 8, shapes: [box('box', middle, 4, own, height), ...pointer, ...labels] };
}

/** `room` is the width that can be seen at once. */
export function drawingOf({ lanes, marks }: Sequence, room = Infinity): Drawing {
  const layout = layOut(lanes, room);
  let height = 4;
  const bands = marks.map((mark): Band => {
    const band = { ...draw(mark, layout), mark, top: height };
    height += band.height;
    if (mark.shape !== 'note') band.shapes.push(words('number', String(mark.step.row.id), CLIENT_X - 40, 22, 'end'));
    return band;
  });
  height += 12;
  const parties = [{ name: 'client', x: CLIENT_X, headWidth: 64, lowered: false }, ...layout.lanes];
  const headHeight = 10 + HEAD_ROW * (parties.some(({ lowered }) => lowered) ? 2 : 1);
  return {
    width: layout.width,
    height,
    headHeight,
    heads: parties.flatMap(({ name, x, headWidth, lowered }) => {
      const y = MARGIN + (lowered ? HEAD_ROW : 0);
      return [
        path('lifeline', `M${x} ${y}V${headHeight}`),
        box('head', x, y, headWidth, 28),
        words('name', name, x, y + 18),
      ];
    }),
    lifelines: parties.map(({ x }) => path('lifeline', `M${x} 0V${height}`)),
    bands,
  };
}
