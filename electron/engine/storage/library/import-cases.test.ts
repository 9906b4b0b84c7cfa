import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Imported } from '#shared/import/imported';
import { readConfig } from '#shared/import/read';

const read = (name: string) => readFileSync(new URL(`../../../../e2e/cases/configs/${name}`, import.meta.url), 'utf8');
const cases = (JSON.parse(read('expected.json')) as { files: Record<string, Imported & { usualName: string | null }> })
  .files;

const comparable = ({ servers, skipped }: Imported) => ({
  servers: servers.map((server) => ({
    ...server,
    variables: server.variables.toSorted((a, b) => a.token.localeCompare(b.token)),
  })),
  skipped: skipped.map(({ name }) => name),
});

const VARIANTS: Record<string, (text: string) => string> = {
  'as it is': (text) => text,
  CRLF: (text) => text.replace(/\r?\n/g, '\r\n'),
  BOM: (text) => text.replace(/^\ufeff?/, '\ufeff'),
  tabs: (text) => text.replace(/^ +/gm, '\t'),
  'blank lines and trailing spaces': (text) => text.replace(/^\ufeff?/, '\n').replace(/\r?\n/g, '  \n\n'),
  'in a Markdown fence': (text) => `\`\`\`json\n${text.replace('\ufeff', '')}\n\`\`\`\n`,
};

describe.each(Object.entries(cases))('%s', (file, expected) => {
  test.each(Object.entries(VARIANTS))('%s', (_name, vary) => {
    const text = vary(read(file));
    expect(comparable(readConfig(text))).toStrictEqual(comparable(expected));
    expect(comparable(readConfig(text, expected.usualName ?? file))).toStrictEqual(comparable(expected));
  });
});
