/** A valid sample of each string format. */
export const FORMAT_SAMPLES = new Map([
  ['date', '2030-01-31'],
  ['time', '09:30:00Z'],
  ['date-time', '2030-01-31T09:30:00Z'],
  ['duration', 'PT15M'],
  ['email', 'user@example.com'],
  ['hostname', 'example.com'],
  ['ipv4', '192.0.2.1'],
  ['ipv6', '2001:db8::1'],
  ['uri', 'https://example.com/'],
  ['url', 'https://example.com/'],
  ['uri-reference', '/example'],
  ['json-pointer', '/example'],
  ['uuid', '00000000-0000-4000-8000-000000000000'],
]);

const MAX_LENGTH = 200;
const TOKEN = /(\\[pP]\{\w+\}|\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:<?[=!]|:|<\w+>))?|.)(\{\d+,?\d*\}|[*+?])?\??/gs;
const ESCAPES: Record<string, string> = { d: '1', w: 'a', s: ' ', D: 'a', W: '-', S: 'a', p: 'a', b: '', B: '' };

function sampleOf(atom: string): string {
  if (atom === '^' || atom === '$') return '';
  if (atom === '.' || atom.startsWith('[^')) return 'a';
  if (atom.startsWith('[')) return atom[1] === '\\' ? sampleOf(atom.slice(1)) : atom.charAt(1);
  return atom.startsWith('\\') ? (ESCAPES[atom.charAt(1)] ?? atom.charAt(1)) : atom;
}

const repeats = (quantifier = '+'): number =>
  quantifier === '+' ? 1 : Math.min(parseInt(quantifier.slice(1)) || 0, MAX_LENGTH);

/** A short text that an everyday pattern matches. The pattern is read, never run. */
export function patternSample(pattern: string): string {
  const outer: { text: string; done: boolean }[] = [];
  let group = { text: '', done: false };
  for (const [, atom = '', quantifier] of pattern.slice(0, 10 * MAX_LENGTH).matchAll(TOKEN)) {
    if (atom === '|') group.done = true;
    else if (atom.startsWith('(')) {
      outer.push(group);
      group = { text: '', done: /[=!]$/.test(atom) };
    } else {
      const text = atom === ')' ? group.text : sampleOf(atom);
      if (atom === ')') group = outer.pop() ?? group;
      if (!group.done) group.text = (group.text + text.repeat(repeats(quantifier))).slice(0, MAX_LENGTH);
    }
  }
  return group.text;
}
