// Why a payload is no message. A call's failure and a finding both take their words from here.
import { formatCount } from '../format';
import { firstFault, type JsonFault } from '../json/fault';
import { tryParse } from '../json/value';
import { messagesIn } from './message';

const SERIALISE = 'Write messages with a JSON library: JSON.stringify in Node, json.dumps in Python.';
const LOG_ELSEWHERE =
  'Only MCP messages may go to stdout, one a line. Send logs to stderr: console.error in Node, print(…, file=sys.stderr) in Python.';

const FIXES = {
  text: 'Check the path. A request needs a JSON-RPC response.',
  envelope:
    'Check the path. A response is an object with "jsonrpc":"2.0", the request\'s id, and a result or an error.',
  'encoded-twice': 'Serialise the message once. The framework may already do it for you.',
  bom: 'Write UTF-8 without the mark: new UTF8Encoding(false) in .NET, "utf-8" in place of "utf-8-sig" in Python.',
  utf16: 'Set the output encoding to UTF-8.',
  colour: 'Write messages past the logger or terminal library that colours them.',
  'length-header': 'MCP is not framed as LSP is. Write each message as one line, with no header.',
  'shared-line': LOG_ELSEWHERE,
  'two-messages': 'Send one message at a time: on stdio each on its own line, in a stream each in its own event.',
  spread: 'On stdio a message must be one line. Serialise it without indentation.',
  'no-newline': 'Write a newline after each message, and flush stdout.',
  stderr: 'Write messages to stdout. Stderr is for logs only.',
  'not-finite': 'Send null or a string in its place. In Python, json.dumps(…, allow_nan=False) finds where it arises.',
  control: `Escape it, or check that the output encoding is UTF-8. ${SERIALISE}`,
  'cut-off': 'Write the whole message before ending it. A line break inside a string must be written \\n.',
  syntax: SERIALISE,
  'stream-as-json': 'Send Content-Type: text/event-stream with events, or send the JSON alone.',
  'json-as-stream': 'Send Content-Type: application/json, or write "data: " before the JSON and a blank line after it.',
  'event-name': 'Name the event "message", or leave its name out.',
  id: 'A response must repeat the id of its request with its type: a number stays a number, and a string a string.',
};

export type FlawCode = keyof typeof FIXES;

/** It quotes none of the payload, so it needs no masking. */
export interface Flaw {
  code: FlawCode;
  /** What is wrong and where, as a clause. */
  what: string;
  /** The offset in the text. */
  at?: number;
}

export const fixOf = ({ code }: Flaw): string => FIXES[code];

/** Flaws in how a reply travels, which its own text does not show. */
export const CARRIER_FLAWS = {
  spread: { code: 'spread', what: 'the server spread it over several lines' },
  noNewline: { code: 'no-newline', what: 'no newline follows it, so clients go on waiting for the end of the line' },
  lengthHeader: { code: 'length-header', what: 'it is framed by a Content-Length header, and not by a newline' },
  stderr: { code: 'stderr', what: 'the server wrote it to stderr, and clients read only stdout' },
  jsonAsStream: { code: 'json-as-stream', what: 'its Content-Type is text/event-stream, but the body is plain JSON' },
  eventName: { code: 'event-name', what: 'its event is not named "message", and clients read no other' },
} satisfies Record<string, Flaw>;

export const isLengthHeader = (line: string): boolean => /^Content-Length: ?\d+\s*$/i.test(line);

const DUE: Record<Exclude<JsonFault['due'], 'string' | 'end'>, string> = {
  value: 'a value',
  key: 'a key in double quotes',
  colon: 'a colon',
  comma: 'a comma or a closing bracket',
};

function placeOf(text: string, at: number): string {
  let [line, start] = [1, 0];
  for (let end = text.indexOf('\n'); end >= 0 && end < at; end = text.indexOf('\n', start))
    [line, start] = [line + 1, end + 1];
  return `at ${line > 1 ? `line ${formatCount(line)}, ` : ''}column ${formatCount(at - start + 1)}`;
}

const sharedLine = (side: string): string => `the server printed other text on the same line, ${side}`;

function describe(text: string, { at, due }: JsonFault): [FlawCode, string] {
  const place = placeOf(text, at);
  const rest = text.slice(at, at + 40);
  if (rest === '') return ['cut-off', `its JSON breaks off ${due === 'string' ? 'inside a string ' : ''}${place}`];
  if (due === 'string') {
    if (rest.startsWith('\\')) return ['syntax', `a backslash ${place} starts no escape that JSON has`];
    const code = rest.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    return ['control', `a string holds the raw control character U+${code} ${place}, which JSON forbids`];
  }
  if (rest.startsWith('\x1b[')) return ['colour', `it holds an ANSI colour or cursor code ${place}`];
  if (due === 'end') {
    if (isLengthHeader(rest)) return ['length-header', CARRIER_FLAWS.lengthHeader.what];
    return /^\{\s*"(?:jsonrpc|id|result|error|method)"/.test(rest)
      ? ['two-messages', `two messages are run together, the second ${place}`]
      : ['shared-line', sharedLine(`behind the message ${place}`)];
  }
  const word = due === 'value' ? /^(?:-?(?:NaN|Infinity|nan|inf)|(True|False|None|undefined))\b/.exec(rest) : null;
  if (word) return [word[1] ? 'syntax' : 'not-finite', `it holds ${word[0]} ${place}, which JSON does not have`];
  if (rest.startsWith("'"))
    return ['syntax', `it has a single quote ${place}, as a printed Python or JavaScript object does`];
  if (/^[}\]]/.test(rest) && text.slice(0, at).trimEnd().endsWith(','))
    return ['syntax', `it has a trailing comma before the bracket ${place}`];
  return ['syntax', `its JSON needs ${DUE[due]} ${place}`];
}

/** `undefined` for a message or a batch. `value` is the text parsed, if it is JSON. */
export function flawOf(text: string, value: unknown): Flaw | undefined {
  if (messagesIn(value).length > 0) return undefined;
  if (typeof value === 'string' && messagesIn(tryParse(value)).length > 0)
    return { code: 'encoded-twice', what: 'it is a JSON string that holds the message, so it was encoded twice' };
  if (value !== undefined) return { code: 'envelope', what: 'it is JSON, but no request, notification or response' };
  if (text.startsWith('\uFEFF')) return { code: 'bom', what: 'it begins with a byte order mark (U+FEFF)', at: 0 };
  if (/^\uFFFD{0,2}\0?(?:[^\0]\0){4}/.test(text)) return { code: 'utf16', what: 'it is encoded as UTF-16, not UTF-8' };
  if (isLengthHeader(text)) return { code: 'length-header', what: 'it is a Content-Length header' };
  // Most stray lines are plain logs, and may come in a flood.
  const opens = /^\s*(?:\[\s*)?\{/.test(text);
  if (!opens && !text.includes('jsonrpc')) return { code: 'text', what: 'it is not JSON' };
  if (/^(?:(?:event|id|retry)?:[^\r\n]*[\r\n]+){0,9}data: ?\{/.test(text))
    return {
      code: 'stream-as-json',
      what: 'it is written as an event of a stream ("data: …"), where plain JSON is due',
    };
  const fault = opens || text.startsWith('\x1b[') ? firstFault(text) : undefined;
  const start = text.search(/\{\s*["'](?:jsonrpc|id|result|error|method)["']/);
  const logged = start > 0 && /[^\s[]/.test(text.slice(0, start).replace(/\x1b\[[\d;]*\w/g, ''));
  if (logged && !opens)
    return { code: 'shared-line', what: sharedLine(`ahead of the message ${placeOf(text, start)}`), at: start };
  if (!fault) return { code: 'text', what: 'it is not JSON' };
  const [code, what] = describe(text, fault);
  return { code, what, at: fault.at };
}
