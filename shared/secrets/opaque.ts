// Values that have nothing against them but that they are opaque.
import { decodeHeaderValue } from '../wire/mcp-headers';
import { foundAt, type Found } from './found';
import { namesIdentifier } from './names';
import { isHash, isKeyLike, isOpaque, isPath, isPlaceholder, isRandom } from './values';

/** The characters in the last pair stand for a variable while a setting is searched. */
const WORD = /[^\s"'`,;(){}[\]<>|\ufdd0\ufdd1]{1,16000}/g;
const LEADING_NAME = /^(?:-{0,2}([A-Za-z_][\w.-]{0,80})=(?![=]|$))+/;

/** Words, numbers, versions and abbreviations are plain, and a made-up password such as `S3cr3t!x` is not. */
const isPlain = (word: string): boolean =>
  !isOpaque(word) &&
  !(word.match(/[A-Za-z\d]{8,}/g) ?? []).some(isRandom) &&
  !(
    word.length >= 8 &&
    /^[\w!#$%&*?@^+-]+$/.test(word) &&
    /[!#$%&*?^]/.test(word) &&
    /\d/.test(word) &&
    /[a-z]/i.test(word)
  );

/** Under a name that says so, a hash or a short code identifies something. A long one might still be a key. */
const isIdentifier = (value: string, name: string): boolean =>
  namesIdentifier(name) && (isHash(value) || /^[\w-]{1,23}$/.test(value));

/** In a URL only the opaque part is masked, so that the rest still says where the server is. */
function opaqueParts(url: string, start: number): Found[] {
  const afterHost = /:\/\/[^/?#]*/.exec(url);
  const from = afterHost ? afterHost.index + afterHost[0].length : 0;
  return Array.from(url.slice(from).matchAll(/[/?&#](?:([\w.-]+)=(?=[^=&]))?([^/?&#]+)/g)).flatMap(
    ({ 0: whole, 1: name = 'url-part', 2: part = '', index }) =>
      isPlain(part) || /@[a-f\d]{40}$/.test(part) || isIdentifier(part, name)
        ? []
        : foundAt(start + from + index + whole.length - part.length, name, part),
  );
}

function opaqueIn(word: string, start: number, name: string): Found[] {
  if (/^(?:[a-z][\w+.-]{1,30}:\/\/(?!\/)|[/?&](?=[a-z]+[/=]))/i.test(word) && !isPath(word))
    return opaqueParts(word, start);
  // Temporary folders and caches have short or hexadecimal random names.
  if (isPath(word.replace(/^file:\/\//, '')))
    return Array.from(word.matchAll(/[A-Za-z\d]{24,}/g)).flatMap(({ 0: part, index }) =>
      isKeyLike(part) ? foundAt(start + index, name, part) : [],
    );
  if (isPlain(decodeHeaderValue(word) ?? word) || /@sha256:[a-f\d]{64}$/.test(word) || isIdentifier(word, name))
    return [];
  const user = /^[\w.-]{1,64}:(?=.)/.exec(word)?.[0] ?? '';
  const kept = isPlain(user) ? user.length : 0;
  return [foundAt(start + kept, name, word.slice(kept))];
}

/** In a server's settings, a word is a secret unless it is evidently harmless. */
export const opaqueWordsIn = (text: string, name: string): Found[] =>
  Array.from(text.matchAll(WORD)).flatMap(({ 0: word, index }) => {
    const [lead = '', ownName = name || 'value'] = LEADING_NAME.exec(word) ?? [];
    const skipped = isPlain(lead) ? lead.length : 0;
    return word.length < 8 ? [] : opaqueIn(word.slice(skipped), index + skipped, skipped ? ownName : name || 'value');
  });

/** Every text with a stray key matches it. */
export const STRAY_CLUE = /(?<![A-Za-z\d])(?=[A-Za-z]{0,200}\d)[A-Za-z\d]{20}/;
/** A longer one is data, such as an image. */
const STRAY = /(?<![\w+/-])[\w+/-]{24,200}={0,2}(?![\w+/=-])/g;

/** In traffic, what looks like a key and has no name to explain it. */
export function strayKeysIn(text: string, name: string): Found[] {
  if (text.length < 24 || namesIdentifier(name) || /^(?:data|blob|requestState)$|token$/i.test(name)) return [];
  return Array.from(text.matchAll(STRAY)).flatMap(({ 0: word, index }) => {
    const run = (word.match(/[A-Za-z\d]{20,}/g) ?? []).find(isRandom);
    const checksum =
      /(?:sha-?\d+|h1|md5)[:=] ?$/i.test(text.slice(Math.max(0, index - 12), index)) ||
      /^sha\d+-|^AAAA|ABCDEFGH/.test(word);
    return run && isKeyLike(word) && /\d/.test(run) && !isHash(run) && !checksum && !isPlaceholder(word)
      ? foundAt(index, /^(?:|text)$/.test(name) ? 'value' : name, word, { doubtful: true })
      : [];
  });
}
