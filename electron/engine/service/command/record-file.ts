// The recording that `--record` or `--resume` names.
import { readFileSync, rmSync, statSync } from 'node:fs';
import { errorMessage } from '#shared/format';
import { finish } from '#shared/work';
import { Gate } from '../../model/gate/gate';
import { maskFile } from '../../model/gate/mask-file';
import { SecretReporter, type Report } from '../../model/gate/report';
import { Log } from '../../model/log';
import { decodeRecord } from '../../recording/codec';
import { knownSecretsIn } from '../../recording/masking/sweep';
import { Recording } from '../../recording/recording';
import { lock } from '../../storage/sessions/lock';
import type { CommandServer } from './server';

/** Far more than the few records of an attempt that reached nothing. */
const EMPTY_ATTEMPT_BYTES = 1 << 18;

function showsServer(line: string): boolean {
  const record = decodeRecord(line);
  if (record?.type === 'event') return record.event === 'start';
  if (record?.type === 'end') return record.closedBy !== undefined;
  return record !== undefined && 'direction' in record && record.direction === 'in';
}

export class RecordFile {
  private constructor(
    readonly log: Log,
    private readonly path: string,
  ) {}

  /** It is held until the process ends. */
  static async open(path: string, isNew: boolean): Promise<RecordFile> {
    const log = new Log(isNew ? Recording.create(path) : Recording.open(path));
    const unlock = lock(path);
    if (!unlock) throw new Error(`Another process is writing ${path}. Wait for it to end.`);
    process.once('exit', unlock);
    if (!isNew) await log.continueIn(path);
    return new RecordFile(log, path);
  }

  /** Closes it, masks what it holds from before that was known to be secret, and lists its masks. */
  finish({ config, secrets, server: { sink } }: CommandServer): { report?: Report; problems: string[] } {
    const { log, path } = this;
    const { file, closed } = log.recording;
    const { vault, hideSessionId } = sink;
    if (!file || closed) return { problems: [] };
    const servers = new Map([[config.id, { configs: [config], secrets }]]);
    const gate = new Gate(log, vault, { servers, sessionIdHider: hideSessionId && (() => hideSessionId) });
    const reporter = new SecretReporter(gate);
    finish(reporter.records());
    const late = finish(knownSecretsIn(file, vault));
    log.recording.close();
    const problems = file.writeError ? [file.writeError] : [];
    try {
      if (late.length > 0) maskFile(path, gate);
    } catch (error) {
      return { problems: [...problems, `${path} still shows a secret in an early row. ${errorMessage(error)}`] };
    }
    return { report: reporter.report, problems };
  }

  /** If no server was started or reached, a new file holds only the error, and would be in the corrected command's way. */
  removeIfUnreached(): void {
    const { log, path } = this;
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? Infinity;
    if (log.recording.file?.mode !== 'create' || size > EMPTY_ATTEMPT_BYTES) return;
    if (!readFileSync(path, 'utf8').split('\n').some(showsServer)) rmSync(path);
  }
}
