import type { Answer, OpenQuestion } from '#shared/api/protocol';
import { clip } from '#shared/format';
import { textAt, type JsonPath } from '#shared/json/spans';
import { asString, tryParse } from '#shared/json/value';

export interface QuestionProps {
  question: OpenQuestion;
  onAnswer: (answer: Answer) => void;
}

const SHOWN_CHARS = 10_000;

export const stringAt = (text: string, ...path: JsonPath): string | undefined =>
  asString(tryParse(textAt(text, ...path) ?? ''));

/** As much of a server's text as lays out at once. The log has all of it. */
export const shown = (text = ''): string => clip(text, SHOWN_CHARS);
