import { clip } from '../format';
import { printTree } from '../json/tree';
import type { Field } from './field';
import { FORMAT_SAMPLES } from './samples';
import { first } from './schema-node';
import { isFreeForm } from './presentation';

/** Zod gives every integer these bounds, which tell a person nothing. */
const SAFE_BOUND = String(Number.MAX_SAFE_INTEGER);

const formatHint = (format: string): string =>
  FORMAT_SAMPLES.has(format) ? `like ${FORMAT_SAMPLES.get(format)}` : clip(format, 60);

/** The type and limits of a field in a few words, such as `integer · 1 to 50 · default 20`. */
export function fieldHint({ shape, parts, nullable, default: fallback }: Field): string {
  const text = (keyword: string) => {
    const value = first(parts, keyword)?.text;
    return value?.endsWith(SAFE_BOUND) ? undefined : value;
  };
  const prefixed = (words: string, value?: string) => value && `${words} ${clip(value, 60)}`;
  const range = (min: string, max: string, unit = '') => {
    const [least, most] = [text(min), text(max)];
    if (least && least === most) return `exactly ${least}${unit}`;
    const words = least && most ? `${least} to ${most}` : (prefixed('at least', least) ?? prefixed('at most', most));
    return words && words + unit;
  };
  return [
    shape.kind === 'number' && (shape.integer ? 'integer' : 'number'),
    shape.kind === 'text' && shape.format && formatHint(shape.format),
    shape.kind === 'json' && 'any JSON',
    isFreeForm(shape) && 'JSON object',
    nullable && 'may be null',
    range('minimum', 'maximum'),
    prefixed('more than', text('exclusiveMinimum')),
    prefixed('less than', text('exclusiveMaximum')),
    range('minLength', 'maxLength', ' characters'),
    range('minItems', 'maxItems', ' items'),
    prefixed('pattern', first(parts, 'pattern')?.string),
    fallback?.type !== 'null' && prefixed('default', fallback && printTree(fallback)),
    text('deprecated') === 'true' && 'deprecated',
  ]
    .filter(Boolean)
    .join(' · ');
}

const letters = (text: string) => text.toLowerCase().replace(/[\s_-]/g, '');

/** The description, after the title unless that is an object's heading or only respells the name, as Pydantic's do. */
export function fieldHelp({ title, description, shape }: Field, name: string): string {
  const isTelling = title && shape.kind !== 'object' && letters(title) !== letters(name);
  return [isTelling && title, description].filter(Boolean).join(': ');
}
