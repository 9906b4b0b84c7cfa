import { readFileSync, statSync } from 'node:fs';
import { formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { decodeText } from '#shared/text-encoding';
import { describeFileError } from './files';

/** A configuration or env file, without its byte order mark. */
export function readTextFile(path: string): string {
  let text: string | undefined;
  try {
    if (statSync(path).size > limits.configBytes) {
      throw new Error(`it is larger than ${formatBytes(limits.configBytes)}, the limit for a configuration.`);
    }
    text = decodeText(readFileSync(path));
  } catch (error) {
    throw new Error(describeFileError(error, path), { cause: error });
  }
  if (text === undefined) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}
