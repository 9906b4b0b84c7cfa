import type { Failure } from '#shared/api/servers';
import { errorMessage } from '#shared/format';

export class FailureError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export const failureOf = (error: unknown): Failure =>
  error instanceof FailureError ? error.failure : { message: errorMessage(error) };

export const maskedFailure = (
  { message, hint, output, ...rest }: Failure,
  mask: (text: string) => string,
): Failure => ({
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
