// Decides which of `then`, `else` and the dependent schemas apply, without running anything that a server wrote.
import { objectText } from '../json/edit';
import { memberOf } from '../json/tree';
import { identity, readDraft, type Draft } from './draft';
import { flatten, SchemaNode, type Parts } from './schema-node';

const MAX_STEPS = 2000;
const INERT = new Set(['title', 'description', '$comment', '$ref', 'allOf']);

/** `undefined` when the answer rests on a keyword that only the validator runs. */
type Holds = boolean | undefined;

const all = (answers: Holds[]): Holds => !answers.includes(false) && (answers.includes(undefined) ? undefined : true);
const not = (answer: Holds): Holds => (answer === undefined ? undefined : !answer);

function holds(schema: SchemaNode, value: Draft, budget: { steps: number }, depth = 0): Holds {
  if (budget.steps-- < 0 || depth > 16) return undefined;
  const inner = (node: SchemaNode, child = value) => holds(node, child, budget, depth + 1);
  const equals = (node: SchemaNode) => identity(readDraft(node.text)) === identity(value);
  const keywordHolds = ([keyword, node]: [string, SchemaNode]): Holds => {
    switch (keyword) {
      case 'const':
        return equals(node);
      case 'enum':
        return node.items.some(equals);
      case 'type':
        return node.strings.some((type) => type.replace('integer', 'number') === value.type);
      case 'required':
        return node.strings.every((name) => memberOf(value, name));
      case 'not':
        return not(inner(node));
      case 'anyOf':
        return not(all(node.items.map((branch) => not(inner(branch)))));
      case 'properties':
        return all(
          [...node.children].map(([name, property]) => {
            const member = memberOf(value, name);
            return !member || inner(property, member);
          }),
        );
      default:
        return INERT.has(keyword) || undefined;
    }
  };
  return all(
    flatten([schema]).flatMap((part) => (part.text === 'false' ? false : [...part.children].map(keywordHolds))),
  );
}

const propertiesOnly = (part: SchemaNode) =>
  new SchemaNode(objectText({ properties: part.get('properties')?.text }), part.root);

/** `parts` and the conditional parts that apply to `value`. `key` is the same whenever they are. */
export function partsGiven(parts: Parts, value: Draft): { parts: Parts; key: string } {
  const applying = new Set(parts);
  const budget = { steps: MAX_STEPS };
  const outcomes: Holds[] = [];
  for (const part of applying) {
    const branches = (...keywords: string[]) => flatten(keywords.flatMap((keyword) => part.get(keyword) ?? []));
    const condition = part.get('if');
    if (condition) {
      const answer = holds(condition, value, budget);
      outcomes.push(answer);
      // In doubt the fields of both branches are offered, and none is marked as required.
      const added =
        answer === undefined ? branches('then', 'else').map(propertiesOnly) : branches(answer ? 'then' : 'else');
      for (const branch of added) applying.add(branch);
    }
    for (const [name, schema] of (part.get('dependentSchemas') ?? part.get('dependencies'))?.children ?? []) {
      const present = memberOf(value, name) !== undefined;
      outcomes.push(present);
      if (present) for (const branch of flatten([schema])) applying.add(branch);
    }
  }
  return { parts: [...applying], key: outcomes.join() };
}
