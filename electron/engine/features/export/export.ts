import type { ExportFormat, ExportPreview } from '#shared/api/exports';
import { formatBytes, formatCount } from '#shared/format';
import { limits } from '#shared/limits';
import type { Work } from '#shared/work';
import type { GatedLog } from '../../model/gate/gated-log';
import { SecretReporter, type Report } from '../../model/gate/report';
import { rowAt } from '../../model/views/rows';
import { joined } from '../../system/write-pieces';
import { curl, curlCommands } from './curl';
import { mermaid, svg } from './diagram';
import { fixture } from './fixture';
import type { Format } from './format';
import { har } from './har';
import { pytest } from './pytest';
import { vitest } from './vitest';

const FORMATS: Record<ExportFormat, Format> = { fixture, har, curl, vitest, pytest, svg, mermaid };

const PREVIEW_ROWS = 100;
const PREVIEW_CHARS = 100_000;

/** Some rows of a log in one format. */
export class Export {
  readonly #format: Format;
  readonly #selected: number[];

  /** Throws if the format has nothing to write for `rows`. */
  constructor(
    private readonly log: GatedLog,
    name: ExportFormat,
    rows: number[],
  ) {
    if (rows.length === 0)
      throw new Error('There is nothing to export: no row matches. Change the filter, or make a call first.');
    this.#format = FORMATS[name];
    this.#selected = this.#format.select(log, rows);
    if (this.#selected.length === 0) throw new Error(`There is nothing to export. ${this.#format.nothing}`);
  }

  #lines(rows = this.#selected): Iterable<string> {
    return this.#format.write(this.log, rows, this.log.notes());
  }

  /** The file a piece at a time. `showShare` is told, from 0 to 1, how far it has come. */
  *pieces(showShare: (share: number) => void): Generator<string> {
    const share = this.log.meter(this.#selected);
    for (const piece of joined(this.#lines())) {
      showShare(share());
      yield piece;
    }
  }

  preview(): ExportPreview {
    const count = this.#selected.length;
    const [text = ''] = joined(this.#lines(this.#selected.slice(0, PREVIEW_ROWS)), PREVIEW_CHARS);
    return {
      text: text.slice(0, PREVIEW_CHARS),
      truncated: text.length > PREVIEW_CHARS || count > PREVIEW_ROWS,
      count,
    };
  }

  /** With `bare`, curl's commands come without the script's checks. */
  forClipboard({ bare = false } = {}): string {
    if (this.#selected.length > limits.copiedRows)
      throw new Error(`At most ${formatCount(limits.copiedRows)} requests can be copied. Save them as a file instead.`);
    const [text = ''] = joined(bare ? [curlCommands(this.log, this.#selected)] : this.#lines(), limits.shownChars);
    if (text.length <= limits.shownChars) return text;
    throw new Error(`This is over ${formatBytes(limits.shownChars)}, too much to copy. Save it as a file instead.`);
  }

  /** What the file masks, and what it shows that deserves a look. */
  *reporting(): Work<Report> {
    const reporter = new SecretReporter(this.log.gate);
    const { holds } = this.#format;
    yield* holds.includes('previews')
      ? this.#showPreviews(reporter)
      : reporter.rows(this.#selected, (part) => holds.includes(part));
    return reporter.report;
  }

  *#showPreviews(reporter: SecretReporter): Work<void> {
    const { log } = this;
    for (const [position, row] of this.#selected.entries()) {
      const { name, preview } = rowAt(log, row);
      for (const [place, text] of Object.entries({ name, preview, note: log.notes()?.[row] }))
        if (text) reporter.text(log.redact(text), place, row);
      yield position / this.#selected.length;
    }
  }
}
