import { readFileSync, rmSync, statSync } from 'node:fs';
import { decodeRecord } from '../engine/recording/codec';
import { Log } from '../engine/model/log';
import { lock } from '../engine/storage/sessions/lock';
import { EXIT_FAILURE } from './output';
import type { TargetOptions } from './target';

/** Far more than the few records of an attempt that reached nothing. */
const EMPTY_ATTEMPT_BYTES = 1 << 18;

function showsServer(line: string): boolean {
  const record = decodeRecord(line);
  if (record?.type === 'event') return record.event === 'start';
  // One side or the other closed a connection that was never answered.
  if (record?.type === 'end') return record.message?.includes('closed the connection') ?? false;
  return record !== undefined && 'direction' in record && record.direction === 'in';
}

/** If no server was started or reached, the file holds only the error, and would be in the corrected command's way. */
function removeIfUnreached(path: string): void {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? Infinity) > EMPTY_ATTEMPT_BYTES) return;
  const reached = readFileSync(path, 'utf8').split('\n').some(showsServer);
  if (!reached) rmSync(path);
}

/** The recording that `--record` or `--resume` names, held until the process ends. Without either, nothing is kept. */
export async function openRecording({ record, resume }: Pick<TargetOptions, 'record' | 'resume'>): Promise<Log> {
  const path = record ?? resume;
  if (path === undefined) return new Log();
  const recording = resume === undefined ? Log.create(path) : Log.open(path);
  const unlock = lock(path);
  if (!unlock) throw new Error(`Another process is writing ${path}. Wait for it to end.`);
  process.once('exit', unlock);
  if (resume === undefined) process.once('exit', (code) => code === EXIT_FAILURE && removeIfUnreached(path));
  else await recording.continueIn(path);
  return recording;
}
