import { tryParse } from '#shared/json/value';
import { kindOf } from '#shared/wire/message';
import { contentOf, type RecordData } from '../../recording/records';
import type { Recorder } from '../../recording/recorder';
import type { FixtureSecrets } from './secrets';

function guarded(entry: RecordData, secrets: FixtureSecrets): RecordData {
  if (!('form' in entry)) return entry;
  if (entry.direction === 'in' && entry.type !== 'stderr' && entry.type !== 'head' && !entry.purpose) {
    const message = contentOf(entry);
    if (message && kindOf(message.value)) secrets.hear(message.text);
  }
  const { value } = entry;
  const text = value === undefined ? secrets.short.mask(entry.text) : secrets.short.maskJson(entry.text);
  if (text === entry.text) return entry;
  // What was parsed from the true text goes with it.
  const parsed = { head: undefined, sse: undefined, value: value === undefined ? undefined : tryParse(text) };
  return { ...entry, ...parsed, text };
}

/** A message is recorded before anything else reads it, so only here can a token be known in time to mask its own row. */
export function guardRecorder(recorder: Recorder, secrets: FixtureSecrets): Recorder {
  const record = recorder.record.bind(recorder);
  recorder.record = (entry) => record(guarded(entry, secrets));
  return recorder;
}
