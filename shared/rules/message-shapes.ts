// The schema of each revision, for what a server sends. What a narrower rule judges is left out.
import { isObject } from '../json/value';
import { remembered } from '../remembered';
import { isModern, LOG_LEVELS } from '../wire/revisions';
import {
  arrayOf,
  boolean,
  byType,
  integer,
  number,
  object,
  oneOf,
  present,
  string,
  when,
  type Members,
  type Matcher,
} from './matchers';

const anyObject = object();
const role = oneOf('user', 'assistant');
const stringOrInteger = when((value) => typeof value === 'string' || Number.isInteger(value), 'a string or an integer');
const priority = when((value) => typeof value === 'number' && value >= 0 && value <= 1, 'a number from 0 to 1');

function build(revision: string): Members {
  const since = (first: string, members: Members): Members => (revision >= first ? members : {});
  const modern = isModern(revision);
  const meta = since('2025-06-18', { _meta: anyObject });
  const titled = since('2025-06-18', { title: string });
  const icon = object({ src: string }, { mimeType: string, sizes: arrayOf(string), theme: oneOf('light', 'dark') });
  const icons = since('2025-11-25', { icons: arrayOf(icon) });
  const entry = { description: string, ...titled, ...icons, ...meta };
  const annotations = object(
    {},
    { audience: arrayOf(role), priority, ...since('2025-06-18', { lastModified: string }) },
  );
  const resource = object({ uri: string, name: string }, { ...entry, mimeType: string, size: integer, annotations });
  const textContents = object({ uri: string, text: string }, { mimeType: string, ...meta });
  const blobContents = object({ uri: string, blob: string }, { mimeType: string, ...meta });
  const contents: Matcher = (value) =>
    (isObject(value) && typeof value.blob === 'string' ? blobContents : textContents)(value);
  const blockOf = (required: Members) => object(required, { annotations, ...meta });
  const block = byType({
    text: blockOf({ text: string }),
    image: blockOf({}),
    resource: blockOf({ resource: contents }),
    ...since('2025-03-26', { audio: blockOf({}) }),
    ...since('2025-06-18', { resource_link: resource }),
  });
  const hints = {
    title: string,
    readOnlyHint: boolean,
    destructiveHint: boolean,
    idempotentHint: boolean,
    openWorldHint: boolean,
  };
  const tool = object(
    { name: string },
    {
      ...entry,
      ...since('2025-03-26', { annotations: object({}, hints) }),
      ...since('2025-06-18', { outputSchema: modern ? anyObject : object({ type: oneOf('object') }) }),
    },
  );
  const argument = object({ name: string }, { description: string, required: boolean, ...titled });
  const listChanged = object({}, { listChanged: boolean });
  const capabilities = object(
    {},
    {
      experimental: anyObject,
      logging: anyObject,
      tools: listChanged,
      prompts: listChanged,
      resources: object({}, { listChanged: boolean, subscribe: boolean }),
      ...since('2025-03-26', { completions: anyObject }),
    },
  );
  const serverInfo = object({ name: string, version: string }, { ...titled, ...icons });
  const top = (required: Members, optional: Members = {}) => object(required, { _meta: anyObject, ...optional });
  const page = (member: string, item: Matcher) => top({ [member]: arrayOf(item) }, { nextCursor: string });
  return {
    'initialize result': top({ protocolVersion: string, capabilities, serverInfo }, { instructions: string }),
    'tools/list result': page('tools', tool),
    'resources/list result': page('resources', resource),
    'resources/templates/list result': page(
      'resourceTemplates',
      object({ uriTemplate: string, name: string }, { ...entry, mimeType: string, annotations }),
    ),
    'prompts/list result': page('prompts', object({ name: string }, { ...entry, arguments: arrayOf(argument) })),
    'tools/call result': top(
      { content: arrayOf(block) },
      { isError: boolean, ...(modern ? {} : since('2025-06-18', { structuredContent: anyObject })) },
    ),
    'resources/read result': top({ contents: arrayOf(contents) }),
    'prompts/get result': top({ messages: arrayOf(object({ role, content: block })) }, { description: string }),
    'completion/complete result': top({
      completion: object({ values: arrayOf(string) }, { total: integer, hasMore: boolean }),
    }),
    'notifications/message': top({ level: oneOf(...LOG_LEVELS), data: present }, { logger: string }),
    'notifications/progress': top(
      { progressToken: stringOrInteger, progress: number },
      { total: number, ...since('2025-03-26', { message: string }) },
    ),
    'notifications/resources/updated': top({ uri: string }),
    'notifications/cancelled': top({}, { requestId: stringOrInteger, reason: string }),
    'sampling/createMessage': top(
      { messages: arrayOf(object({ role, content: present })), maxTokens: integer },
      { systemPrompt: string, temperature: number, stopSequences: arrayOf(string), modelPreferences: anyObject },
    ),
    ...since('2025-06-18', { 'elicitation/create': top({ message: string }) }),
    ...since('2026-07-28', {
      'server/discover result': top({ supportedVersions: arrayOf(string), capabilities }, { instructions: string }),
      'notifications/subscriptions/acknowledged': top({ notifications: anyObject }),
    }),
  };
}

const shapesOf = remembered((revision: string) => new Map(Object.entries(build(revision))));

/** The shape of a method's params, or with ` result` after it of its result. */
export const matcherOf = (revision: string, topic: string): Matcher | undefined => shapesOf(revision).get(topic);
