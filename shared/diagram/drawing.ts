// The geometry of a sequence diagram, which the window and the SVG export both draw. Text is monospaced, so that
// its width is known without measuring. `part` says what a shape is, and each side colours it.
import { clip } from '../format';
import type { Mark, Sequence } from './step';

export interface Shape {
  tag: 'path' | 'rect' | 'text';
  part: 'lifeline' | 'head' | 'name' | 'line' | 'tip' | 'number' | 'box' | 'label';
  attributes: Record<string, string | number>;
  text?: string;
}

export interface Band {
  mark: Mark;
  top: number;
  height: number;
  shapes: Shape[];
}

export interface Drawing {
  width: number;
  /** Of the bands, which lie below the heads. */
  height: number;
  heads: Shape[];
  lifelines: Shape[];
  bands: Band[];
}

export const HEAD_HEIGHT = 44;
const CHAR = 7.25;
const LINE = 16;
const BAND = 32;
const CLIENT_X = 104;
const FIRST_GAP = 420;
const GAP = 240;
const RIGHT = 190;

const laneX = (lane: number) => CLIENT_X + FIRST_GAP + lane * GAP;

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

const path = (part: Shape['part'], d: string): Shape => ({ tag: 'path', part, attributes: { d } });

const words = (part: Shape['part'], text: string, x: number, y: number): Shape => ({
  tag: 'text',
  part,
  attributes: { x, y, textAnchor: 'middle' },
  text,
});

const box = (part: Shape['part'], middle: number, y: number, width: number, height: number): Shape => ({
  tag: 'rect',
  part,
  attributes: { x: middle - width / 2, y, width, height, rx: 4 },
});

function boxed(lines: string[], middle: number): Pick<Band, 'shapes' | 'height'> {
  const height = lines.length * LINE + 8;
  return {
    height: height + 8,
    shapes: [
      box('box', middle, 4, Math.max(...lines.map(widthOf)) + 20, height),
      ...lines.map((line, index) => words('label', line, middle, 20 + index * LINE)),
    ],
  };
}

function arrow({ shape, lane, toServer, text }: Mark): Shape[] {
  const [from, to] = toServer ? [CLIENT_X, laneX(lane)] : [laneX(lane), CLIENT_X];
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
  return [line, tip, words('label', fit(text, FIRST_GAP - 40), CLIENT_X + FIRST_GAP / 2, y - 7)];
}

function draw(mark: Mark): Pick<Band, 'shapes' | 'height'> {
  if (mark.shape === 'note') return boxed(wrap(mark.text, FIRST_GAP - 60), CLIENT_X + FIRST_GAP / 2);
  if (mark.shape === 'remark') return boxed([fit(mark.text, 2 * RIGHT - 40)], laneX(mark.lane));
  return { height: BAND, shapes: arrow(mark) };
}

export function drawingOf({ lanes, marks }: Sequence): Drawing {
  let height = 4;
  const bands = marks.map((mark): Band => {
    const { shapes, height: own } = draw(mark);
    const { row } = mark.step;
    if (mark.shape !== 'note')
      shapes.push({
        tag: 'text',
        part: 'number',
        attributes: { x: CLIENT_X - 40, y: 22, textAnchor: 'end' },
        text: String(row.id),
      });
    return { mark, shapes, height: own, top: (height += own) - own };
  });
  height += 12;
  const named = [
    { name: 'client', x: CLIENT_X },
    ...lanes.map((name, lane) => ({ name: fit(name, GAP - 44), x: laneX(lane) })),
  ];
  return {
    width: laneX(Math.max(lanes.length - 1, 0)) + RIGHT,
    height,
    heads: named.flatMap(({ name, x }) => [
      box('head', x, 8, Math.max(widthOf(name) + 28, 88), 28),
      words('name', name, x, 26),
    ]),
    lifelines: named.map(({ x }) => path('lifeline', `M${x} 0V${height}`)),
    bands,
  };
}
