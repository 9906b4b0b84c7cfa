import { asArray, asObject, dig, isObject, type JsonObject } from '../json/value';
import { LIST_KINDS, LISTS } from '../wire/lists';
import { cite, firstOf, type PassiveRule, type SeenMessage } from './seen';
import { count, describeMismatch, object, oneOf } from './matchers';

const LISTINGS = LIST_KINDS.map((kind) => `${LISTS[kind].method} result`);
const CONTENT_RESULTS = ['tools/call result', 'prompts/get result', 'resources/read result'];
const MAX_COMPLETIONS = 100;

const blocksOf = ({ body }: SeenMessage): JsonObject[] =>
  [...asArray(body.content), ...asArray(body.messages).map((message) => dig(message, 'content'))].filter(isObject);

const resourcesOf = (seen: SeenMessage): JsonObject[] =>
  [
    ...asArray(seen.body.resources),
    ...asArray(seen.body.contents),
    ...blocksOf(seen).map((block) =>
      block.type === 'resource_link' ? block : block.type === 'resource' && block.resource,
    ),
  ].filter(isObject);

/** Line breaks and missing padding pass, as they do in `atob`. */
const isBase64 = (data: unknown): boolean =>
  typeof data === 'string' && !/[^A-Za-z0-9+/=\s]|=\s*[A-Za-z0-9+/]/.test(data);

function mediaFault({ type, data, mimeType }: JsonObject): string | false {
  if (type !== 'image' && type !== 'audio') return false;
  if (!isBase64(data)) return `The data of an ${type} block is ${cite(data)}, but must be base64.`;
  const usable = typeof mimeType === 'string' && /^[\w.+-]+\/[\w.+-]+\s*(?:;|$)/.test(mimeType);
  return !usable && `The mimeType of an ${type} block is ${cite(mimeType)}, but must be a MIME type.`;
}

/** RFC 3986: a scheme, then only the characters that a URI may hold. */
const isUri = (uri: string): boolean =>
  /^[a-z][a-z0-9+.-]*:/i.test(uri) && !/[^\w\-.~:/?#[\]@!$&'()*+,;=%]|%(?![0-9a-f]{2})/i.test(uri);

const cacheHints = object({ ttlMs: count, cacheScope: oneOf('public', 'private') });

export const CONTENT_RULES: PassiveRule[] = [
  {
    id: 'binary-content-invalid',
    title: 'Binary content is not base64, or has no MIME type',
    level: 'must',
    why: 'The client cannot decode or show it, and may refuse the whole result.',
    fix: 'Send plain base64, with no "data:" prefix and not the URL-safe alphabet, and a type such as image/png.',
    page: '2026-07-28/server/prompts',
    topics: CONTENT_RESULTS,
    message: (seen) =>
      firstOf(blocksOf(seen), mediaFault) ??
      firstOf(
        resourcesOf(seen),
        ({ blob }) => typeof blob === 'string' && !isBase64(blob) && `A blob is ${cite(blob)}, but must be base64.`,
      ),
  },
  {
    id: 'resource-uri-invalid',
    title: "A resource's URI is not a URI",
    level: 'must',
    why: 'Clients that parse URIs refuse it, or send back a changed one that the server does not know.',
    fix: 'Begin with a scheme, such as file:///, and percent-encode spaces and characters outside ASCII.',
    page: '2026-07-28/server/resources',
    topics: ['resources/list result', ...CONTENT_RESULTS],
    message: (seen) =>
      firstOf(
        resourcesOf(seen),
        ({ uri }) =>
          typeof uri === 'string' && uri !== seen.asked?.uri && !isUri(uri) && `${cite(uri)} is not a URI by RFC 3986.`,
      ),
  },
  {
    id: 'completion-too-many-values',
    title: 'A completion has over 100 values',
    level: 'must',
    why: 'Clients that validate refuse the result, and show no suggestions at all.',
    fix: 'Return the best 100, and set total and hasMore.',
    page: '2026-07-28/server/utilities/completion',
    topics: ['completion/complete result'],
    message({ body }) {
      const { length } = asArray(asObject(body.completion).values);
      return length > MAX_COMPLETIONS && `The completion has ${length} values.`;
    },
  },
  {
    id: 'list-cursor-repeated',
    title: 'A listing repeats a cursor',
    level: 'note',
    why: 'A client that follows the cursors asks for the same pages without end.',
    fix: 'Read the cursor from the request, and leave nextCursor out on the last page.',
    page: '2026-07-28/server/utilities/pagination',
    topics: LISTINGS,
    message: ({ page, body }) =>
      page?.repeatsCursor && `The nextCursor ${cite(body.nextCursor)} was already given in this listing.`,
  },
  {
    id: 'cache-hints-invalid',
    title: 'Cache hints are missing or wrong',
    level: 'must',
    from: '2026-07-28',
    why: 'Strict clients refuse the result, and caches cannot tell how long to keep it or whom to share it with.',
    fix: 'Add ttlMs (0 for no caching) and a cacheScope of "public" or "private", the same on every page.',
    page: '2026-07-28/server/utilities/caching',
    topics: ['server/discover result', 'resources/read result', ...LISTINGS],
    message({ body, page }) {
      const mismatch = cacheHints(body);
      if (mismatch) return describeMismatch('result', mismatch);
      const first = page?.firstCacheScope ?? body.cacheScope;
      return (
        first !== body.cacheScope &&
        `cacheScope is ${cite(body.cacheScope)} here, but ${cite(first)} on the first page.`
      );
    },
  },
];
