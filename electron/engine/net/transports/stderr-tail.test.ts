import { expect, it } from 'vitest';
import { textPayload } from '../../recording/records';
import { StderrTail } from './stderr-tail';

it.each([
  "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'zod'",
  "KeyError: 'API_URL'",
  '    | pydantic_core._pydantic_core.ValidationError: 5 validation errors for Task',
  'panic: runtime error: index out of range',
])('keeps %s, however much follows it', (error) => {
  const tail = new StderrTail();
  for (const line of ['Error: an earlier one', error, ...Array(30).fill('  more'), 'last']) tail.add(textPayload(line));
  const lines = tail.text((text) => text).split('\n');
  expect([lines[0], lines.at(-1), lines.length]).toEqual([error.trim(), 'last', 17]);
});
