import { printParseErrorCode, visit } from 'jsonc-parser';
import { NestingError } from './tree';
import { limits } from '../limits';
import { errorMessage } from '../format';
import { tryParse } from './value';

/** Such as "comma expected". */
export const parseErrorWords = (name: string): string => name.replace(/\B[A-Z]/g, ' $&').toLowerCase();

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
          throw new Error(`${parseErrorWords(printParseErrorCode(code))} at line ${line + 1}, column ${column + 1}`);
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    return errorMessage(error);
  }
  return 'it holds a character that JSON does not allow';
}
