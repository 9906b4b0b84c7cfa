import { tryParse } from '#shared/json/value';
import { decodeText } from '#shared/text-encoding';

/** A JSON argument, or standard input for `-`. */
export async function readJsonArgument(argument: string): Promise<string> {
  const json =
    argument === '-' ? decodeText(await (await import('node:stream/consumers')).buffer(process.stdin)) : argument;
  if (json === undefined) throw new Error('Standard input is not UTF-8 text.');
  const problem = tryParse(json) === undefined && (await import('#shared/json/syntax')).syntaxProblem(json);
  if (problem) throw new Error(`That is not valid JSON: ${problem}. In a shell, put single quotes round it.`);
  return json;
}
