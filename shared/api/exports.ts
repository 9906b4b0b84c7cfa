import type { RowScope, ShownText } from '../log/rows';

export const EXPORT_FORMATS = {
  fixture: { title: 'Fixture', fileName: 'fixture.json', purpose: 'JSON to commit, replay and serve as a mock.' },
  vitest: { title: 'Vitest', fileName: 'mcp.test.ts', purpose: 'A test that uses the official TypeScript SDK.' },
  pytest: { title: 'pytest', fileName: 'test_mcp.py', purpose: 'A test that uses the official Python SDK.' },
  curl: { title: 'curl', fileName: 'requests.sh', purpose: 'A shell script that repeats the HTTP requests.' },
  har: { title: 'HAR', fileName: 'traffic.har', purpose: 'The HTTP traffic, for browser developer tools.' },
  svg: { title: 'SVG', fileName: 'sequence.svg', purpose: 'A sequence diagram, as an image.' },
  mermaid: { title: 'Mermaid', fileName: 'sequence.mmd', purpose: 'A sequence diagram, as text for Markdown.' },
} as const;

export type ExportFormat = keyof typeof EXPORT_FORMATS;

export interface ExportPreview extends ShownText {
  /** How many requests the whole export covers. */
  count: number;
}

/** Secrets and session ids are masked in all of these. Each export rejects if its scope has nothing for the format. */
export interface ExportApi {
  /** `leftOut` are the rows that pass the filter, but are not a server's ordinary traffic. */
  countRows(scope: Pick<RowScope, 'query'>): Promise<{ kept: number; leftOut: number }>;
  previewExport(format: ExportFormat, scope: RowScope): Promise<ExportPreview>;
  /** Rejects if it is too long for the clipboard. */
  exportText(format: ExportFormat, scope: RowScope): Promise<string>;
  exportToFile(format: ExportFormat, scope: RowScope, path: string): Promise<void>;
  /** Plain commands to paste into a terminal, with no checks. */
  curlCommands(scope: RowScope): Promise<string>;
  /** Text from the log as it may go on the clipboard. */
  redact(text: string): Promise<string>;
}
