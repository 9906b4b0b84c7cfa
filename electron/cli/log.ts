import { formatBytes, formatDuration, plural } from '#shared/format';
import { objectText, quote } from '#shared/json/edit';
import { compactJson } from '#shared/json/layout';
import { statusLabel } from '#shared/log/rows';
import { FilteredLog } from '../engine/model/filter/filtered-log';
import { Log } from '../engine/model/log';
import { contentOf } from '../engine/recording/records';
import { readEditsLeniently, sessionIdAt, type EditsFile } from '../engine/storage/sessions/folder';
import { isLocked } from '../engine/storage/sessions/lock';
import { headAt, readableText, sentenceAt, trafficAt } from '../engine/model/views/payloads';
import { rowAt } from '../engine/model/views/rows';
import { oneLine, printAll, warn } from './output';
import { Progress, writing } from './progress';

const ARROWS = { out: '→', in: '←' };

function lineFor(recording: Log, id: number): string {
  const row = rowAt(recording, id);
  const note = recording.notes()?.[id];
  const cells = [
    String(id).padStart(String(recording.index.rows.count).length),
    new Date(row.time).toISOString().slice(11, 23),
    row.direction ? ARROWS[row.direction] : '·',
    row.server,
    `${row.method} ${row.name}`.padEnd(34),
    statusLabel(row).padStart(7),
    (row.durationMs === undefined ? '' : formatDuration(row.durationMs)).padStart(8),
    (row.size ? formatBytes(row.size) : '').padStart(8),
    (row.rules ? `[${row.rules.join(', ')}] ` : '') + (note ? `(note: ${note}) ` : '') + row.preview,
  ];
  return oneLine(cells.join('  ')).trimEnd();
}

/** JSON stays JSON, digit for digit. Anything else is a string. */
function payloadJson(recording: Log, number: number): string | undefined {
  const record = trafficAt(recording, number);
  if (!record) return undefined;
  if (record.form === 'bytes') return quote(readableText(record));
  if (record.form === 'json') return compactJson(record.text);
  const { text, value } = contentOf(record);
  return value === undefined ? quote(text) : compactJson(text);
}

function jsonFor(recording: Log, id: number): string {
  const { rows } = recording.index;
  const { serverId: _serverId, preview: _preview, time, ...row } = rowAt(recording, id);
  const message = rows.message.get(id);
  const fields = JSON.stringify({
    ...row,
    time: new Date(time).toISOString(),
    note: recording.notes()?.[id],
    failure: sentenceAt(recording, rows.failure.get(id)),
    requestHead: headAt(recording, rows.requestHead.get(id)),
    responseHead: headAt(recording, rows.responseHead.get(id)),
    message: row.kind === 'event' ? sentenceAt(recording, message) : undefined,
  });
  const payloads = objectText({
    message: payloadJson(recording, message),
    response: payloadJson(recording, rows.response.get(id)),
  });
  return payloads === '{}' ? fields : `${fields.slice(0, -1)},${payloads.slice(1)}`;
}

/** Opens a recording for reading, with the rows that pass `query`. */
export async function openFiltered(
  file: string,
  query = '',
  { withFindings = false } = {},
): Promise<{ recording: Log; filtered: FilteredLog; edits: EditsFile }> {
  const recording = Log.open(file);
  const sessionId = sessionIdAt(file);
  const stored = sessionId === undefined ? {} : readEditsLeniently(sessionId);
  recording.notes = () => stored.notes ?? recording.index.savedEdits?.notes;
  const filtered = new FilteredLog(recording, query);
  const progress = new Progress();
  recording.onChange = () =>
    recording.progress === undefined
      ? progress.show(() => 'Checking the results…')
      : progress.showShare('Reading', recording.progress);
  try {
    await recording.load();
    if (!isLocked(file)) recording.index.closeAll();
    await (withFindings ? recording.findings : filtered).settled();
  } finally {
    recording.onChange = () => {};
    progress.erase();
  }
  filtered.update();
  const damaged = recording.damagedLines + Number(recording.torn);
  if (damaged > 0) warn(`${file} has ${plural(damaged, 'damaged or unfinished line')}. All the others were read.`);
  return { recording, filtered, edits: { ...recording.index.savedEdits, ...stored } };
}

export async function run(file: string, options: { filter?: string; json?: boolean }): Promise<void> {
  const { recording, filtered } = await openFiltered(file, options.filter, { withFindings: true });
  const format = options.json ? jsonFor : lineFor;
  let written = 0;
  function* lines() {
    for (; written < filtered.count; written++) yield format(recording, filtered.rowAt(written));
  }
  await printAll(writing(lines(), () => written / filtered.count));
}
