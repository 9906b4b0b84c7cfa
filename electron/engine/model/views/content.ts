import type { ContentBlock } from '#shared/api/calls';
import { prettyJson } from '#shared/json/layout';
import { itemsAt, textAt, type JsonPath } from '#shared/json/spans';
import { asArray, asString, dig } from '#shared/json/value';
import { limits } from '#shared/limits';
import { shown } from '../payloads';

const MAX_BLOCKS = 200;
/** Base64 characters of one result that the window is given to show. */
const MAX_MEDIA_CHARS = 24 * 1024 * 1024;
/** More than this in one message would stall the page, so the rest is fetched in pieces. */
const INLINE_MEDIA_CHARS = 1024 * 1024;
const MIN_TEXT_CHARS = 2000;

interface RawBlock {
  value: unknown;
  path: JsonPath;
  role?: string;
}

/** The items of a tool's `content`, a resource's `contents` or a prompt's `messages`. */
function rawBlocks(result: unknown, path: JsonPath): RawBlock[] {
  const items = (member: string) =>
    asArray(dig(result, member)).map((value, index) => ({ value, path: [...path, member, index] }));
  const spoken = items('messages').map(({ value, path: at }) => ({
    value: dig(value, 'content'),
    path: [...at, 'content'],
    role: asString(dig(value, 'role')),
  }));
  return [...items('content'), ...items('contents'), ...spoken];
}

/** The text or base64 that a block holds, itself or as an embedded resource. */
export function bodyOf(block: unknown): { text?: string; base64?: string; uri?: string; mimeType?: string } {
  const holder = dig(block, 'type') === 'resource' ? dig(block, 'resource') : block;
  const member = (name: string) => asString(dig(holder, name));
  return {
    text: member('text'),
    base64: member('data') ?? member('blob'),
    uri: member('uri'),
    mimeType: member('mimeType'),
  };
}

type Blocks = { blocks: ContentBlock[]; moreBlocks: number };

/** The responses to a batch, one a block. */
export function batchBlocks(response: string): Blocks {
  const items = itemsAt(response);
  const share = Math.floor(limits.shownChars / Math.min(items.length, MAX_BLOCKS));
  const blocks = items
    .slice(0, MAX_BLOCKS)
    .map((item, index): ContentBlock => ({ type: 'text', path: [index], ...shown(item, share) }));
  return { blocks, moreBlocks: items.length - blocks.length };
}

const KNOWN_TYPES: unknown[] = [undefined, 'text', 'image', 'audio', 'resource'];

/** `response` is the text that `result` was parsed from. The blocks share one allowance of text and one of media. */
export function contentBlocks(response: string, result: unknown, path: JsonPath): Blocks {
  const raw = rawBlocks(result, path);
  let textLeft: number = limits.shownChars;
  let mediaLeft = MAX_MEDIA_CHARS;
  const take = (text: string) => {
    const part = shown(text, Math.max(textLeft, MIN_TEXT_CHARS));
    textLeft -= part.text.length;
    return part;
  };
  const blocks = raw.slice(0, MAX_BLOCKS).map(({ value, ...place }): ContentBlock => {
    const { text, base64, uri, mimeType } = bodyOf(value);
    const type = dig(value, 'type');
    const member = (name: string) => asString(dig(value, name));
    if (type === 'resource_link' && uri !== undefined)
      return { ...place, type: 'link', uri, mimeType, name: member('name'), description: member('description') };
    if (KNOWN_TYPES.includes(type) && text !== undefined)
      return { ...place, type: 'text', uri, mimeType, ...take(text) };
    if (KNOWN_TYPES.includes(type) && base64 !== undefined) {
      const fits = base64.length <= mediaLeft;
      if (fits) mediaLeft -= base64.length;
      // An SVG needs its type, and only a data URL gives it one with no share in the page's origin.
      const inline = MAX_MEDIA_CHARS - mediaLeft <= INLINE_MEDIA_CHARS || /svg/i.test(mimeType ?? '');
      return {
        ...place,
        type: 'binary',
        uri,
        mimeType,
        bytes: Buffer.byteLength(base64, 'base64'),
        showable: fits,
        base64: fits && inline ? base64 : undefined,
      };
    }
    return {
      ...place,
      type: 'unknown',
      ...take(prettyJson(textAt(response, ...place.path) ?? 'null', limits.shownChars)),
    };
  });
  return { blocks, moreBlocks: raw.length - blocks.length };
}
