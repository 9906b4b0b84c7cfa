import { printParseErrorCode, visit } from 'jsonc-parser';
import { NestingError } from './tree';
import { limits } from '../limits';
import { errorMessage } from '../format';
import { tryParse } from './value';

/** Says what is wrong with `text` and where, or returns `undefined` for good JSON. */
export function syntaxProblem(text: string): string | undefined {
  if (tryParse(text) !== undefined) return undefined;
  let depth = 0;
  const enter = () => {
    if (++depth > limits.nesting) throw new NestingError();
  };
  const leave = () => {
    depth--;
  };
  try {
    visit(
      text,
      {
        onObjectBegin: enter,
        onArrayBegin: enter,
        onObjectEnd: leave,
        onArrayEnd: leave,
        onError(code, _offset, _length, line, column) {
          const words = printParseErrorCode(code)
            .replace(/\B[A-Z]/g, ' $&')
            .toLowerCase();
          throw new Error(`${words} at line ${line + 1}, column ${column + 1}`);
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    return errorMessage(error);
  }
  return 'it holds a character that JSON does not allow';
}
