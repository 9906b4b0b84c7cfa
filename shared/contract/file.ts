import { arrayText, quote } from '../json/edit';
import { compactJson, prettyJson } from '../json/layout';
import { itemsAt, stringAt, textAt } from '../json/spans';
import { syntaxProblem } from '../json/syntax';
import { typeOfText } from '../json/tree';

/** The JSON text of each tool's definition, by name. */
export type Contract = Map<string, string>;

/** `source` names where the definitions came from, for errors. */
export function contractOf(definitions: string[], source: string): Contract {
  const contract: Contract = new Map();
  definitions.forEach((definition, index) => {
    const name = stringAt(definition, 'name');
    if (name === undefined) throw new Error(`Tool ${index + 1} of ${source} has no "name".`);
    if (contract.has(name)) throw new Error(`Two tools of ${source} are called ${quote(name)}.`);
    contract.set(name, compactJson(definition));
  });
  return contract;
}

/** Reads an array of tools, a `tools/list` result, or a whole response. */
export function parseContract(text: string, source: string): Contract {
  const problem = syntaxProblem(text);
  if (problem) throw new Error(`${source} is not valid JSON: ${problem}.`);
  const result = textAt(text, 'result') ?? text;
  const tools = textAt(result, 'tools') ?? text;
  if (typeOfText(tools) !== 'array') {
    throw new Error(`${source} is not a contract. It should hold an array of tools, or a tools/list result.`);
  }
  if (textAt(result, 'nextCursor')?.startsWith('"')) {
    throw new Error(`${source} has a "nextCursor", so it holds only one page of the tools.`);
  }
  return contractOf(itemsAt(tools), source);
}

export const contractText = (contract: Contract): string =>
  `${prettyJson(arrayText([...contract.keys()].sort().flatMap((name) => contract.get(name) ?? [])))}\n`;
