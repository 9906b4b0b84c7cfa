import { Recording } from '../engine/recording/recording';
import { lock } from '../engine/sessions/lock';
import type { TargetOptions } from './target';

/** The recording that `--record` or `--resume` names, held until the process ends. Without either, nothing is kept. */
export async function openRecording({ record, resume }: Pick<TargetOptions, 'record' | 'resume'>): Promise<Recording> {
  const path = record ?? resume;
  if (path === undefined) return new Recording();
  const recording = resume === undefined ? Recording.create(path) : Recording.open(path);
  const unlock = lock(path);
  if (!unlock) throw new Error(`Another process is writing ${path}. Wait for it to end.`);
  process.once('exit', unlock);
  if (resume !== undefined) await recording.continueIn(path);
  return recording;
}
