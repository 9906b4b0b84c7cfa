import type { Overview } from '#shared/api/protocol';
import { itemsAt, textAt } from '#shared/json/spans';
import { asArray, asObject, asString, asStrings, dig } from '#shared/json/value';
import { META } from '#shared/wire/revisions';
import type { Log } from '../log';
import { responseOf } from '../payloads';
import { listerOf, pagesOf } from './catalog';

const LARGEST_TOOLS = 5;

function toolSizes(log: Log, serverId: string): Overview['largestTools'] {
  return pagesOf(log, listerOf(log, serverId, 'tools')?.lists.tools).flatMap(({ text, value }) => {
    const tools = asArray(dig(value, 'result', 'tools'));
    return itemsAt(text, 'result', 'tools').map((tool, index) => ({
      name: asString(dig(tools[index], 'name')) ?? '',
      bytes: Buffer.byteLength(tool),
    }));
  });
}

export function overviewOf(log: Log, serverId: string): Overview | undefined {
  const rowId = log.index.connectionsTo(serverId).findLast(({ openingRow }) => openingRow)?.openingRow;
  const response = rowId === undefined ? undefined : responseOf(log, rowId);
  if (rowId === undefined || !response) return undefined;
  const result = dig(response.value, 'result');
  const sizes = toolSizes(log, serverId);
  return {
    rowId,
    serverInfo:
      textAt(response.text, 'result', 'serverInfo') ?? textAt(response.text, 'result', '_meta', META.serverInfo),
    capabilities: textAt(response.text, 'result', 'capabilities'),
    instructions: asString(dig(result, 'instructions')),
    extensions: Object.keys(asObject(dig(result, 'capabilities', 'extensions'))),
    supportedRevisions: asStrings(dig(result, 'supportedVersions') ?? [dig(result, 'protocolVersion')]),
    toolBytes: sizes.reduce((total, { bytes }) => total + bytes, 0),
    largestTools: sizes.sort((a, b) => b.bytes - a.bytes).slice(0, LARGEST_TOOLS),
  };
}
