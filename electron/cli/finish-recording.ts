import { errorMessage } from '#shared/format';
import { finish } from '#shared/work';
import type { Log } from '../engine/model/log';
import { Gate } from '../engine/model/gate/gate';
import type { HideSessionId } from '../engine/recording/masking/mask-record';
import { maskFile } from '../engine/model/gate/mask-file';
import { Reporter } from '../engine/model/gate/report';
import { knownSecretsIn } from '../engine/recording/masking/sweep';
import { EXIT_FAILURE, reportProblem } from './output';
import type { ReadyServer } from './ready-server';
import { printReport } from './secret-report';

/** Closes the file of `--record`, masks what it holds from before that was known to be secret, and lists its masks. */
export function finishRecording(
  recording: Log,
  { vault, shown, secrets, options }: ReadyServer,
  hideSessionId: HideSessionId,
): void {
  const { file } = recording;
  if (!file) return;
  const servers = new Map([[shown.id, { configs: [shown], secrets }]]);
  const gate = new Gate(recording, vault, { servers, sessionIdHider: () => hideSessionId });
  const reporter = new Reporter(gate);
  finish(reporter.records());
  const late = finish(knownSecretsIn(file, vault));
  recording.close();
  if (file.writeError) reportProblem(file.writeError, EXIT_FAILURE);
  try {
    if (late.length > 0) maskFile(file.path, gate);
  } catch (error) {
    return reportProblem(`${file.path} still shows a secret in an early row. ${errorMessage(error)}`, EXIT_FAILURE);
  }
  printReport(reporter.report, options);
}
