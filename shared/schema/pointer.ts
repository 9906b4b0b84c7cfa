import { escapePointer } from '@cfworker/json-schema';
import { percentDecoded } from '../text-encoding';

export const childPointer = (pointer: string, key: string | number): string =>
  `${pointer}/${escapePointer(String(key))}`;

export const pointerSteps = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));

export const isWithin = (pointer: string, ancestor: string): boolean =>
  pointer === ancestor || pointer.startsWith(`${ancestor}/`);

/** The pointer that a URI fragment such as `#/a%20b` stands for. */
export const fragmentPointer = (fragment: string): string => percentDecoded(fragment.slice(1));
