import { readFileSync, statSync } from 'node:fs';
import { formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { describeFileError, errorCode } from '../files';

/** A configuration or env file, without its byte order mark. */
export function readTextFile(path: string): string {
  try {
    if (statSync(path).size > limits.configBytes) {
      throw new Error(`it is larger than ${formatBytes(limits.configBytes)}, the limit for a configuration.`);
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const notUtf8 = errorCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw new Error(notUtf8 ? `${path} is not UTF-8 text. Save it as UTF-8.` : describeFileError(error, path), {
      cause: error,
    });
  }
}
