import type { Baseline, ContractApi, ContractReport } from '#shared/api/contract';
import { comparing } from '#shared/contract/compare';
import { contractOf, contractText, parseContract, type Contract } from '#shared/contract/file';
import { prettyJson } from '#shared/json/layout';
import { itemsAt } from '#shared/json/spans';
import { dig } from '#shared/json/value';
import { limits } from '#shared/limits';
import { stretch, type Work } from '#shared/work';
import { GatedLog } from '../../model/gate/gated-log';
import { Job } from '../../system/jobs';
import { writeProjectFile } from '../../system/project-file';
import { readTextFile } from '../../system/text-file';
import type { Conversation } from '../../model/index/conversation';
import type { Log } from '../../model/log';
import { listerOf } from '../../model/views/catalog';
import { responseOf } from '../../model/views/payloads';
import type { Workspace } from '../session/session';
import type { LogView } from './log';

function listedBy(recording: Log, conversation: Conversation | undefined): Contract {
  if (!conversation) throw new Error('That server has not listed any tools. Connect to it first.');
  const { name } = conversation.server;
  const listing = conversation.lists.tools;
  if (!listing) return contractOf([], name);
  if (listing.problem) throw new Error(`The list of tools of ${name} is incomplete. ${listing.problem}`);
  if (listing.more) throw new Error(`The list of tools of ${name} has more pages, which have not come.`);
  const definitions = listing.pages.flatMap((row) =>
    itemsAt(responseOf(recording, row)?.text ?? '{}', 'result', 'tools'),
  );
  return contractOf(definitions, name);
}

/** The connection that says which tools the server has now. The window goes on showing an older one's, which may be gone. */
function presentOf({ recording, servers }: Workspace, serverId: string): Conversation | undefined {
  const slot = servers.get(serverId);
  const unknown = `The present tools of ${slot?.config.name ?? 'that server'} are not known`;
  if (slot?.status.state === 'failed') throw new Error(`${unknown}. ${slot.status.failure.message}`);
  if (slot?.status.state === 'connecting' || slot?.status.state === 'asking')
    throw new Error(`${unknown} until it has connected.`);
  const lister = listerOf(recording, serverId, 'tools');
  const latest = recording.index.conversations.findLast(({ server }) => server.id === serverId);
  // A tapped connection names no transport, and its host need not list on each one.
  if (!latest || latest === lister || lister?.transport === undefined) return lister;
  const declaresTools = dig(responseOf(recording, latest.openingRow)?.value, 'result', 'capabilities', 'tools');
  // A server that offers only prompts or resources is not asked for tools.
  if (!declaresTools && Object.keys(latest.lists).length > 0) return latest;
  throw new Error(`${unknown}: its latest connection has not listed them.`);
}

export function contractApi({ workspace }: LogView): ContractApi {
  const { recording, jobs, secrets } = workspace;
  const current = (serverId: string) => listedBy(recording, presentOf(workspace, serverId));
  function earlier(serverId: string, baseline: Baseline): Contract | undefined {
    if (baseline.kind === 'file') return parseContract(readTextFile(baseline.path), baseline.name);
    if (baseline.kind === 'server') return current(baseline.serverId);
    const previous = listerOf(recording, serverId, 'tools', (presentOf(workspace, serverId)?.number ?? 0) - 1);
    return previous && listedBy(recording, previous);
  }
  function* compare(serverId: string, baseline: Baseline): Work<ContractReport | null> {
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
      const shareable = new GatedLog(await secrets.gate(new Job()));
      writeProjectFile(path, contractText(listedBy(shareable, presentOf(workspace, serverId))));
    },
  };
}
