import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinCommandLine, splitCommandLine } from './command-line';

const word = fc.string({
  unit: fc.constantFrom('a', ' ', '"', "'", '\\', '\n', ' \\\n', '`', '$', '|', '>', 'C:', '=', '*', 'é'),
});

test.each([
  [String.raw`node C:\srv\x.js`, ['node', String.raw`C:\srv\x.js`]],
  [String.raw`run "C:\Program Files\x\" next`, ['run', 'C:\\Program Files\\x\\', 'next']],
  [String.raw`run \\host\share`, ['run', String.raw`\\host\share`]],
  [String.raw`node my\ server.js`, ['node', 'my server.js']],
  [String.raw`run "{\"a\":1}" '' --x='a b'`, ['run', '{"a":1}', '', '--x=a b']],
  ['npx -y \\\n  server ^\r\n  now', ['npx', '-y', 'server', 'now']],
  [`echo '|'`, ['echo', '|']],
])('splits %s', (line, words) => expect(splitCommandLine(line)).toEqual(words));

test('says what it cannot run', () => {
  expect(() => splitCommandLine('cd x && node y')).toThrow('"&&" needs a shell');
  expect(() => splitCommandLine('node "x')).toThrow('no closing');
});

test('joined words split back', () => {
  fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(splitCommandLine(joinCommandLine(words))).toEqual(words);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.runIf(process.platform !== 'win32')('a real shell reads joined words the same way', () => {
  const words = fc.sample(word, { seed: 1, numRuns: 300 });
  const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${joinCommandLine(words)}`], { encoding: 'utf8' });
  expect(printed.split('\0').slice(0, -1)).toEqual(words);
});
