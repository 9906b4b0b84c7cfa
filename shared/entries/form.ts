// From the definition of a tool, resource, template or prompt to the params of its request, and back.
import { objectText, quote, withoutValue } from '../json/edit';
import { compactJson } from '../json/layout';
import { entriesAt, itemsAt, stringAt, textAt } from '../json/spans';
import { syntaxProblem } from '../json/syntax';
import { typeOfText } from '../json/tree';
import { LISTS, type ListKind } from '../wire/lists';
import { META } from '../wire/revisions';
import { objectSchema } from './object-schema';
import { expandTemplate, matchTemplate, templateSchema } from './uri-template';

export const ENTRY_METHODS: Record<ListKind, string> = {
  tools: 'tools/call',
  resources: 'resources/read',
  templates: 'resources/read',
  prompts: 'prompts/get',
};

export interface EntryForm {
  kind: ListKind;
  /** The JSON text of its name, URI or URI template. */
  identity?: string;
  description?: string;
  /** A resource has no arguments, and so no schema. */
  schema?: string;
  taskSupport?: string;
}

/** What the person has typed. The texts are JSON, and may be empty or unfinished. */
export interface Filling {
  values: string;
  meta?: string;
  asTask?: boolean;
}

function promptSchema(list: string): string {
  const properties = new Map<string, string>();
  const required = new Set<string>();
  for (const argument of itemsAt(list)) {
    const name = stringAt(argument, 'name');
    if (name === undefined) continue;
    const [title, description] = [stringAt(argument, 'title'), stringAt(argument, 'description')];
    properties.set(name, JSON.stringify({ type: 'string', title, description }));
    if (textAt(argument, 'required') === 'true') required.add(name);
  }
  return objectSchema(properties, required);
}

type Members = Partial<Record<string, string>>;

const SCHEMAS: Record<ListKind, (definition: Members) => string | undefined> = {
  tools: ({ inputSchema = '{"type":"object"}' }) => inputSchema,
  resources: () => undefined,
  templates: ({ uriTemplate = '' }) => templateSchema(stringAt(uriTemplate) ?? ''),
  prompts: (definition) => promptSchema(definition.arguments ?? '[]'),
};

export function entryForm(kind: ListKind, definition: string): EntryForm {
  const members: Members = Object.fromEntries(entriesAt(definition));
  return {
    kind,
    identity: members[LISTS[kind].key],
    description: stringAt(members.description ?? ''),
    schema: SCHEMAS[kind](members),
    taskSupport: kind === 'tools' ? stringAt(members.execution ?? '', 'taskSupport') : undefined,
  };
}

function checked(json: string, complaint: string): string | undefined {
  const problem = json.trim() && syntaxProblem(json);
  if (problem) throw new Error(`${complaint} not valid JSON: ${problem}.`);
  return compactJson(json) || undefined;
}

/** The URI that a resource or template reads. Throws if the values cannot be expanded. */
export function uriOf({ kind, identity = '' }: EntryForm, values: string): string | undefined {
  if (kind !== 'resources' && kind !== 'templates') return undefined;
  const text = stringAt(identity);
  return kind === 'templates' ? expandTemplate(text ?? '', checked(values, 'The variables are') ?? '') : text;
}

/** Throws for JSON that is unfinished. */
export function paramsOf(form: EntryForm, { values, meta = '', asTask }: Filling): string {
  const uri = uriOf(form, values);
  const subject =
    ENTRY_METHODS[form.kind] === 'resources/read'
      ? { uri: uri === undefined ? form.identity : quote(uri) }
      : { name: form.identity, arguments: checked(values, 'The arguments are') };
  return objectText({ ...subject, task: asTask ? '{}' : undefined, _meta: checked(meta, '_meta is') });
}

const ADDED_META = ['progressToken', META.protocolVersion, META.clientInfo, META.clientCapabilities, META.logLevel];

/** Leaves of `_meta` what the person wrote, and not what every request is given. */
export function withoutAddedMeta(params: string): string {
  const left = ADDED_META.reduce((text, key) => withoutValue(text, ['_meta', key]), params);
  return textAt(left, '_meta') === '{}' ? withoutValue(left, ['_meta']) : left;
}

/** Undoes `paramsOf`. `undefined` if the URI does not fit `template`. */
export function fillingOf(params: string, template?: string): Filling | undefined {
  const values =
    template === undefined
      ? (textAt(params, 'arguments') ?? '')
      : matchTemplate(template, stringAt(params, 'uri') ?? '');
  if (values === undefined) return undefined;
  const meta = textAt(withoutAddedMeta(params), '_meta') ?? '';
  return { values, meta, asTask: textAt(params, 'task') !== undefined };
}

/** The params of `completion/complete`. Revisions before 2025-06-18 have no `context`. */
export function completionParams(
  { kind, identity }: EntryForm,
  argument: { name: string; value: string },
  values: string,
  revision = '',
): string {
  const others = (syntaxProblem(values) ? [] : entriesAt(values)).flatMap(([key, json]): [string, string][] =>
    typeof key === 'string' && key !== argument.name && typeOfText(json) === 'string' ? [[key, json]] : [],
  );
  return objectText({
    ref: objectText(
      kind === 'prompts' ? { type: '"ref/prompt"', name: identity } : { type: '"ref/resource"', uri: identity },
    ),
    argument: JSON.stringify(argument),
    context: others.length > 0 && revision >= '2025-06-18' ? objectText({ arguments: objectText(others) }) : undefined,
  });
}
