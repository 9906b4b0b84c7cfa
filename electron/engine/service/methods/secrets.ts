import type { SecretsApi } from '#shared/api/secrets';
import { FORMATS, selectRows } from '../../features/export/formats';
import { reportOnExport } from '../../features/export/report';
import { GatedLog } from '../../model/gate/gated-log';
import { rowsInScope } from '../../model/filter/scope';
import { Reporter } from '../../model/gate/report';
import { shareableEdits } from '../../storage/sessions/save-as';
import type { LogView } from './log';

export const secretsApi = ({ workspace }: LogView): SecretsApi => ({
  reportSecrets(subject) {
    const { jobs, secrets, recording, session } = workspace;
    jobs.cancel('report');
    return jobs.run('report', async (job) => {
      await workspace.windowStateSaved;
      const gate = await secrets.gate(job);
      const reporter = new Reporter(gate);
      if (subject === 'session') {
        await job.pace(reporter.records());
        reporter.edits(shareableEdits(session.edits, gate));
      } else {
        const format = FORMATS[subject.format];
        const shareable = new GatedLog(gate);
        const selected = selectRows(format, shareable, await rowsInScope(recording, subject.scope));
        await job.pace(reportOnExport(reporter, format, shareable, selected, session.edits.notes));
      }
      return { ...secrets.publish(reporter.report), problem: gate.problem };
    });
  },
  chooseSecret: async (id, isSecret) => workspace.secrets.choose(id, isSecret),
});
