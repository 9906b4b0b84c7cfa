// RFC 6570 templates, with their variables as the members of a JSON object.
import { parseTemplate } from 'url-template';
import { arrayText, objectText, quote } from '../json/edit';
import { decodeString, entriesAt } from '../json/spans';
import { typeOfText } from '../json/tree';
import { objectSchema } from './object-schema';

interface Expression {
  operator: string;
  variables: { name: string; exploded: boolean }[];
}

const NAMING_OPERATORS = new Set([';', '?', '&']);
const SEPARATORS: Record<string, string> = { '.': '.', '/': '/', ';': ';', '?': '&', '&': '&' };

function partsOf(template: string): (string | Expression)[] {
  return template.split(/\{([^{}]+)\}/).flatMap((part, index): (string | Expression)[] => {
    if (index % 2 === 0) return part ? [part] : [];
    const operator = /^[+#./;?&]?/.exec(part)?.[0] ?? '';
    const specs = part.slice(operator.length).split(',');
    const variables = specs.map((spec) => ({ name: spec.replace(/[:*].*/s, ''), exploded: spec.endsWith('*') }));
    return [{ operator, variables }];
  });
}

/** What an expression writes before its first value. */
const leadOf = ({ operator }: Expression) => (operator === '+' ? '' : operator);

/** A variable counts as required where leaving it out would leave a hole in the URI. */
export function templateSchema(template: string): string {
  const properties = new Map<string, string>();
  const required = new Set<string>();
  for (const part of partsOf(template)) {
    if (typeof part === 'string') continue;
    for (const { name, exploded } of part.variables) {
      properties.set(name, exploded ? '{"type":"array","items":{"type":"string"}}' : '{"type":"string"}');
      if (!leadOf(part)) required.add(name);
    }
  }
  return objectSchema(properties, required);
}

const scalarOf = (json: string) => (typeOfText(json) === 'string' ? decodeString(json) : json);
const definedIn = (json: string) => entriesAt(json).filter(([, text]) => text !== 'null');

/** `values` is valid JSON text, or empty. Null, and an empty list or map, leave a variable undefined. */
export function expandTemplate(template: string, values: string): string {
  // With no prototype, so that a variable may be called `constructor`.
  const context = Object.create(null) as Record<string, string | string[] | Record<string, string>>;
  for (const [name, json] of definedIn(values)) {
    const type = typeOfText(json);
    const members = definedIn(json).map(([key, text]) => [key, scalarOf(text)] as const);
    if (type !== 'array' && type !== 'object') context[name] = scalarOf(json);
    else if (members.length > 0)
      context[name] = type === 'array' ? members.map(([, text]) => text) : Object.fromEntries(members);
  }
  return parseTemplate(template).expand(context);
}

function valuesIn({ operator, variables }: Expression, text: string): [string, string][] {
  const decoded = (piece: string) => quote(operator === '+' || operator === '#' ? piece : decodeURIComponent(piece));
  const separator = SEPARATORS[operator] ?? ',';
  const pieces = text.split(separator);
  return variables.flatMap(({ name, exploded }, index): [string, string][] => {
    const own = NAMING_OPERATORS.has(operator)
      ? pieces.filter((piece) => piece.split('=')[0] === name).map((piece) => piece.slice(name.length + 1))
      : pieces.slice(index, index === variables.length - 1 ? undefined : index + 1);
    if (own.length === 0) return [];
    return [[name, exploded ? arrayText(own.map(decoded)) : decoded(own.join(separator))]];
  });
}

/** Values that expand to exactly `uri`. It makes one pass, with no backtracking, so an ambiguous template may find none. */
export function matchTemplate(template: string, uri: string): string | undefined {
  const parts = partsOf(template);
  const values: [string, string][] = [];
  let rest = uri;
  try {
    for (const [index, part] of parts.entries()) {
      if (typeof part === 'string') {
        rest = rest.slice(expandTemplate(part, '').length);
        continue;
      }
      const lead = leadOf(part);
      if (!rest.startsWith(lead)) continue;
      const next = parts[index + 1] ?? '';
      const stop = typeof next === 'string' ? expandTemplate(next, '') : leadOf(next);
      const found =
        next === stop && index === parts.length - 2 ? rest.lastIndexOf(stop) : rest.indexOf(stop, lead.length);
      const end = stop && found >= 0 ? found : rest.length;
      values.push(...valuesIn(part, rest.slice(lead.length, end)));
      rest = rest.slice(end);
    }
    const text = objectText([...new Map(values)]);
    return expandTemplate(template, text) === uri ? text : undefined;
  } catch {
    // A broken percent escape is no expansion of anything.
    return undefined;
  }
}
