import { tryParse } from '#shared/json/value';

/** A JSON argument, or standard input for `-`. */
export async function readJsonArgument(argument: string): Promise<string> {
  const json = argument === '-' ? await (await import('node:stream/consumers')).text(process.stdin) : argument;
  const problem = tryParse(json) === undefined && (await import('#shared/json/syntax')).syntaxProblem(json);
  if (problem) throw new Error(`That is not valid JSON: ${problem}. In a shell, put single quotes round it.`);
  return json;
}
