import { drawingOf, type SvgNode } from './drawing';
import type { Sequence } from './step';

const STYLE = `text{font:12px 'JetBrains Mono',Menlo,Consolas,'DejaVu Sans Mono',monospace;fill:currentColor}
svg{color:#1a1c22}.response,.notification,.remark{color:#525764}.failed{color:#be2530}.note{color:#8d5400}
.lifeline{stroke:#cbcdd6}.head{fill:#f0f1f4;stroke:#cbcdd6}.name{font-weight:600}.number{fill:#646977;font-size:11px}
.line{fill:none;stroke:currentColor;stroke-width:1.25}.tip{fill:currentColor}.backing{fill:#fff}
.box{fill:#f8f8fa;stroke:#cbcdd6}.note .box{fill:#fdf4e0;stroke:#e8b457}.failed .box{fill:#fdeeee;stroke:#be2530}`;

const escaped = (text: string) => text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);

function element({ tag, part, attributes, text = '' }: SvgNode): string {
  const written = Object.entries(attributes).map(
    ([name, value]) => ` ${name.replace(/[A-Z]/g, '-$&').toLowerCase()}="${value}"`,
  );
  return `<${tag} class="${part}"${written.join('')}>${escaped(text)}</${tag}>`;
}

/** One image that refers to nothing outside itself. */
export function* svgLines(sequence: Sequence): Generator<string> {
  const { width, height, headHeight, heads, lifelines, bands } = drawingOf(sequence);
  const whole = headHeight + height;
  yield `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${whole}" viewBox="0 0 ${width} ${whole}">`;
  yield `<title>MCP sequence diagram</title>\n<style>\n${STYLE}\n</style>`;
  yield `<rect width="${width}" height="${whole}" fill="#fff"/>`;
  yield* heads.map(element);
  yield `<g transform="translate(0 ${headHeight})">${lifelines.map(element).join('')}</g>`;
  for (const { mark, top, shapes } of bands) {
    const group = `<g class="${mark.shape}${mark.failed ? ' failed' : ''}" transform="translate(0 ${headHeight + top})">`;
    yield `${group}<title>${escaped(mark.text)}</title>${shapes.map(element).join('')}</g>`;
  }
  yield '</svg>';
}
