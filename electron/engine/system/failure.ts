import type { Failure } from '#shared/api/servers';
import { clipAtWord, errorMessage } from '#shared/format';

export type Masker = (text: string) => string;

export class FailureError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export const failed = (message: string, hint?: string): FailureError => new FailureError({ message, hint });

/** What `work` returns, or `undefined` if it throws. */
export function tried<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** The start of a server's text, for a message. It masks first, because a secret that was cut is not recognised. */
export const excerpt = (text: string, length: number, mask: Masker): string => clipAtWord(mask(text), length);

export const failureOf = (error: unknown): Failure =>
  error instanceof FailureError ? error.failure : { message: errorMessage(error) };

export const maskedFailure = ({ message, hint, output, ...rest }: Failure, mask: Masker): Failure => ({
  ...rest,
  message: mask(message),
  hint: hint && mask(hint),
  output: output && mask(output),
});

/** A failure as one text, for the recording and the terminal. `failureFromText` reads it back. */
export const failureText = ({ message, hint, output }: Failure): string =>
  `${message.replaceAll('\n', ' ')}${hint ? `\n${hint}` : ''}${output ? `\n\n${output}` : ''}`;

export function failureFromText(text: string): Failure {
  const [, message = text, hint, output] = /^([^\n]*)(?:\n([^\n]+))?(?:\n\n(.*))?$/s.exec(text) ?? [];
  return { message, hint, output };
}
