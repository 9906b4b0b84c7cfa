import type { Baseline, ContractApi, ContractReport } from '#shared/api/contract';
import { comparing } from '#shared/contract/compare';
import { contractOf, contractText, parseContract, type Contract } from '#shared/contract/file';
import { prettyJson } from '#shared/json/layout';
import { itemsAt } from '#shared/json/spans';
import { limits } from '#shared/limits';
import { stretch, type Steps } from '#shared/steps';
import { ShareableRecording } from '../exports/shareable';
import { Job } from '../jobs';
import { writeProjectFile } from '../project-file';
import { readTextFile } from '../library/text-file';
import type { Conversation } from '../log/conversation';
import type { Recording } from '../recording/recording';
import { listerOf } from '../views/catalog';
import { responseOf } from '../views/payloads';
import type { LogView } from './log';

function listedBy(recording: Recording, conversation: Conversation | undefined): Contract {
  const listing = conversation?.lists.tools;
  if (!conversation || !listing) throw new Error('That server has not listed any tools. Connect to it first.');
  const { name } = conversation.server;
  if (listing.problem) throw new Error(`The list of tools of ${name} is incomplete. ${listing.problem}`);
  const definitions = listing.pages.flatMap((row) =>
    itemsAt(responseOf(recording, row)?.text ?? '{}', 'result', 'tools'),
  );
  return contractOf(definitions, name);
}

export function contractApi({ workspace: { recording, jobs, secrets } }: LogView): ContractApi {
  const current = (serverId: string) => listedBy(recording, listerOf(recording, serverId, 'tools'));
  function earlier(serverId: string, baseline: Baseline): Contract | undefined {
    if (baseline.kind === 'file') return parseContract(readTextFile(baseline.path), baseline.name);
    if (baseline.kind === 'server') return current(baseline.serverId);
    const previous = listerOf(recording, serverId, 'tools', (listerOf(recording, serverId, 'tools')?.number ?? 0) - 1);
    return previous && listedBy(recording, previous);
  }
  function* compare(serverId: string, baseline: Baseline): Steps<ContractReport | null> {
    const contract = current(serverId);
    yield 0.25;
    const before = earlier(serverId, baseline);
    return before ? { toolCount: contract.size, changes: yield* stretch(0.5, 1, comparing(before, contract)) } : null;
  }

  return {
    compareContract(serverId, baseline) {
      jobs.cancel('contract');
      return jobs.run('contract', (job) => job.pace(compare(serverId, baseline)));
    },
    contractDefinitions(serverId, baseline, tool) {
      const shown = (contract?: Contract) => prettyJson(contract?.get(tool) ?? '', limits.shownChars);
      return [shown(earlier(serverId, baseline)), shown(current(serverId))];
    },
    async saveContract(serverId, path) {
      const shareable = new ShareableRecording(await secrets.gate(new Job()));
      writeProjectFile(path, contractText(listedBy(shareable, listerOf(recording, serverId, 'tools'))));
    },
  };
}
