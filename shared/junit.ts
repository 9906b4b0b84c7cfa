// JUnit XML, in the form that CI systems read.

export interface TestCase {
  name: string;
  seconds?: number;
  /** A `failure` is a wrong answer, and an `error` is none at all. */
  problem?: { type: 'failure' | 'error' | 'skipped'; message: string; details?: string };
}

/** XML 1.0 cannot hold most control characters or a lone surrogate, even as a reference. */
const escapeXml = (text: string): string =>
  text
    .replace(
      /[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    )
    .replace(/[<>&"\r]/g, (char) => `&#${char.charCodeAt(0)};`);

const attributes = (values: Record<string, string | number>): string =>
  Object.entries(values)
    .map(([name, value]) => ` ${name}="${escapeXml(String(value)).replaceAll('\n', '&#10;')}"`)
    .join('');

export function junitReport(suite: string, cases: TestCase[]): string {
  const count = (type: string) => cases.filter(({ problem }) => problem?.type === type).length;
  const time = cases.reduce((total, { seconds = 0 }) => total + seconds, 0).toFixed(3);
  const totals = { name: suite, tests: cases.length, failures: count('failure'), errors: count('error'), time };
  const lines = cases.map(({ name, seconds = 0, problem }) => {
    const open = `    <testcase${attributes({ classname: suite, name, time: seconds.toFixed(3) })}`;
    if (!problem) return `${open}/>`;
    const { type, message, details = '' } = problem;
    return `${open}>\n      <${type}${attributes({ message })}>${escapeXml(details)}</${type}>\n    </testcase>`;
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes(totals)}>`,
    `  <testsuite${attributes({ ...totals, skipped: count('skipped') })}>`,
    ...lines,
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
