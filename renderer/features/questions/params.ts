import type { Answer, OpenQuestion } from '#shared/api/protocol';
import { clip } from '#shared/format';

export interface QuestionProps {
  question: OpenQuestion;
  onAnswer: (answer: Answer) => void;
}

const SHOWN_CHARS = 10_000;

/** As much of a server's text as lays out at once. The log has all of it. */
export const shown = (text = ''): string => clip(text, SHOWN_CHARS);
