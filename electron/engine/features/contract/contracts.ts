import type { Baseline, ContractReport } from '#shared/api/contract';
import { comparing } from '#shared/contract/compare';
import { contractOf, contractText, parseContract, type Contract } from '#shared/contract/file';
import { errorMessage } from '#shared/format';
import { prettyJson } from '#shared/json/layout';
import { dig } from '#shared/json/value';
import { limits } from '#shared/limits';
import { stretch, type Work } from '#shared/work';
import type { Conversation } from '../../model/index/conversation';
import type { Log } from '../../model/log';
import { responseOf } from '../../model/payloads';
import { definitionsIn, listerOf, pagesOf } from '../../model/views/catalog';
import { FailureError } from '../../system/failure';
import { writeProjectFile } from '../../system/project-file';
import { readTextFile } from '../../system/text-file';

function listedBy(log: Log, conversation: Conversation | undefined): Contract {
  if (!conversation) throw new Error('That server has not listed any tools. Connect to it first.');
  const { name } = conversation.server;
  const listing = conversation.lists.tools;
  if (!listing) return contractOf([], name);
  if (listing.problem) throw new Error(`The list of tools of ${name} is incomplete. ${listing.problem}`);
  if (listing.more) throw new Error(`The list of tools of ${name} has more pages, which have not come.`);
  const definitions = definitionsIn('tools', pagesOf(log, listing));
  try {
    return contractOf(definitions, name);
  } catch (error) {
    throw new FailureError({ message: errorMessage(error), cause: 'refused' });
  }
}

/** The contracts of the servers in a log. `expectSettled` throws for a server whose tools may be about to change. */
export class Contracts {
  constructor(
    private readonly log: Log,
    private readonly expectSettled: (serverId: string) => void,
  ) {}

  /** The connection that says which tools the server has now. The window goes on showing an older one's, which may be gone. */
  #present(serverId: string): Conversation | undefined {
    const { log } = this;
    this.expectSettled(serverId);
    const lister = listerOf(log, serverId, 'tools');
    const latest = log.index.connectionsTo(serverId).at(-1);
    // A tapped connection names no transport, and its host need not list on each one.
    if (!latest || latest === lister || lister?.transport === undefined) return lister;
    const declaresTools = dig(responseOf(log, latest.openingRow)?.value, 'result', 'capabilities', 'tools');
    // A server that offers only prompts or resources is not asked for tools.
    if (!declaresTools && Object.keys(latest.lists).length > 0) return latest;
    throw new Error(`The present tools of ${latest.label} are not known: its latest connection has not listed them.`);
  }

  #current(serverId: string): Contract {
    return listedBy(this.log, this.#present(serverId));
  }

  #earlier(serverId: string, baseline: Baseline): Contract | undefined {
    if (baseline.kind === 'file') return parseContract(readTextFile(baseline.path), baseline.name);
    if (baseline.kind === 'server') return this.#current(baseline.serverId);
    const previous = listerOf(this.log, serverId, 'tools', (this.#present(serverId)?.number ?? 0) - 1);
    return previous && listedBy(this.log, previous);
  }

  *comparing(serverId: string, baseline: Baseline): Work<ContractReport | null> {
    const contract = this.#current(serverId);
    yield 0.25;
    const before = this.#earlier(serverId, baseline);
    return before ? { toolCount: contract.size, changes: yield* stretch(0.5, 1, comparing(before, contract)) } : null;
  }

  definitions(serverId: string, baseline: Baseline, tool: string): [before: string, after: string] {
    const shown = (contract?: Contract) => prettyJson(contract?.get(tool) ?? '', limits.shownChars);
    return [shown(this.#earlier(serverId, baseline)), shown(this.#current(serverId))];
  }

  /** Returns how many tools it wrote. */
  save(serverId: string, path: string): number {
    const contract = this.#current(serverId);
    writeProjectFile(path, contractText(contract));
    return contract.size;
  }
}
