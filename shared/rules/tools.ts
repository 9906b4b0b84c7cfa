import { asArray, asObject, isObject, tryParse, type JsonObject } from '../json/value';
import { hasMask } from '../secrets/masks';
import { mirroredParameters } from '../wire/mcp-headers';
import { validSchema } from './meta-schema';
import { cite, firstOf, type Breach, type PassiveRule, type SeenMessage } from './seen';
import { describeMismatch, object, oneOf } from './matchers';

const objectSchema = object({ type: oneOf('object') });

/** Judges each tool of a listing by itself. */
const eachTool =
  (judge: (tool: JsonObject) => string | undefined | false) =>
  ({ body }: SeenMessage): Breach =>
    firstOf(asArray(body.tools).filter(isObject), (tool) => {
      const fault = judge(tool);
      return fault && `Tool ${cite(tool.name)}: ${fault}`;
    });

const schemaFault = (tool: JsonObject, member: string): string | undefined =>
  isObject(tool[member]) ? describeMismatch(member, validSchema(tool[member])) : undefined;

const textsOf = ({ content }: JsonObject): string[] =>
  asArray(content)
    .map(asObject)
    .flatMap(({ type, text }) => (type === 'text' && typeof text === 'string' ? [text] : []));

function same(a: unknown, b: unknown): boolean {
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => same(item, b[index]));
  if (!isObject(a) || !isObject(b)) return a === b;
  return Object.keys(a).length === Object.keys(b).length && Object.keys(a).every((key) => same(a[key], b[key]));
}

function textAgrees(structured: unknown, texts: string[]): boolean {
  const values = texts.map(tryParse);
  // Prose is a summary, and cannot be compared.
  if (!values.some((value) => typeof value === 'object' && value !== null)) return true;
  // SDKs wrap what is not an object under one key, and may give each item of a list a block of its own.
  const wrapped = isObject(structured) && Object.keys(structured).length === 1 ? Object.values(structured) : [];
  return [structured, ...wrapped].some((data) => [...values, ...texts, values].some((text) => same(data, text)));
}

export const TOOL_RULES: PassiveRule[] = [
  {
    id: 'tool-input-schema-not-object',
    title: "A tool's inputSchema is not an object schema",
    level: 'must',
    why: 'Many clients refuse the whole listing for one such tool.',
    fix: 'Give the schema "type":"object" at its root. For a tool with no arguments that is all it needs.',
    page: '2026-07-28/server/tools',
    topics: ['tools/list result'],
    message: eachTool(({ inputSchema }) => describeMismatch('inputSchema', objectSchema(inputSchema))),
  },
  {
    id: 'tool-schema-invalid',
    title: "A tool's schema is not valid JSON Schema",
    level: 'must',
    from: '2025-11-25',
    why: 'Model providers and validators reject the tool, often with the whole request that mentions it.',
    fix: 'Correct the keyword, or name the dialect in $schema. A schema that names none is read as 2020-12.',
    page: '2026-07-28/basic',
    topics: ['tools/list result'],
    message: eachTool((tool) => schemaFault(tool, 'inputSchema') ?? schemaFault(tool, 'outputSchema')),
  },
  {
    id: 'tool-name-format',
    title: "A tool's name has unusual characters or length",
    level: 'should',
    from: '2025-11-25',
    why: 'Hosts pass names on to model providers, which refuse or rewrite such names.',
    fix: 'Keep to 1 to 128 ASCII letters, digits, underscores, hyphens and dots. Put the readable name in title.',
    page: '2026-07-28/server/tools',
    topics: ['tools/list result'],
    message: eachTool(
      ({ name }) =>
        typeof name === 'string' &&
        !/^[\w.-]{1,128}$/.test(name) &&
        'the name is not 1 to 128 letters, digits, “_”, “-” or “.”.',
    ),
  },
  {
    id: 'tool-name-duplicate',
    title: 'Two tools have one name',
    level: 'should',
    from: '2025-11-25',
    why: 'A call names only the tool, so one of the two can never be reached.',
    fix: 'Rename one, or check that pages do not overlap.',
    page: '2026-07-28/server/tools',
    topics: ['tools/list result'],
    message: ({ page }) =>
      page?.repeatedName !== undefined && `The name ${cite(page.repeatedName)} occurs twice in this listing.`,
  },
  {
    id: 'tool-header-annotation-invalid',
    title: 'An x-mcp-header annotation is invalid',
    level: 'must',
    from: '2026-07-28',
    why: 'Clients on HTTP are required to leave the tool out of their list.',
    fix: 'Use a unique header name, on a string, integer or boolean that is reached through "properties" alone.',
    page: '2026-07-28/server/tools',
    topics: ['tools/list result'],
    message: (seen) =>
      seen.text.includes('x-mcp-header') &&
      eachTool(({ inputSchema }) => mirroredParameters(inputSchema).problem)(seen),
  },
  {
    id: 'tool-output-mismatch',
    title: 'A result does not match its outputSchema',
    level: 'must',
    from: '2025-06-18',
    why: 'Clients that validate turn the successful call into an error.',
    fix: 'Return structuredContent that fits the schema, correct the schema, or set isError for a failure.',
    page: '2026-07-28/server/tools',
    output: (validation) =>
      validation.state === 'invalid' &&
      firstOf(validation.problems, ({ pointer, message }) =>
        pointer ? `structuredContent${pointer}: ${message}` : message,
      ),
  },
  {
    id: 'tool-output-no-text-copy',
    title: 'Structured content comes with no text',
    level: 'should',
    from: '2025-06-18',
    why: 'A client that reads only content shows the model an empty result.',
    fix: 'Also return the same JSON, serialized, in a text block.',
    page: '2026-07-28/server/tools',
    topics: ['tools/call result'],
    message: ({ body }) =>
      (body.structuredContent ?? undefined) !== undefined &&
      textsOf(body).length === 0 &&
      'The result has structuredContent, but no text block.',
  },
  {
    id: 'tool-output-text-differs',
    title: 'The text disagrees with the structured content',
    level: 'note',
    from: '2025-06-18',
    why: 'Some clients give the model the text and others the structured content, so they get different answers.',
    fix: 'Serialize the text from the very value that goes in structuredContent.',
    page: '2026-07-28/server/tools',
    topics: ['tools/call result'],
    message: ({ body, text }) =>
      (body.structuredContent ?? undefined) !== undefined &&
      !textAgrees(body.structuredContent, textsOf(body)) &&
      !hasMask(text) &&
      'The JSON in the text block is not the same as structuredContent.',
  },
];
