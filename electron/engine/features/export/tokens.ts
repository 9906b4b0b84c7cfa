// Which masks a generated program takes from the live server.
import { entriesAt, textAt, type JsonPath } from '#shared/json/spans';
import { hasMask, maskNamesIn } from '#shared/secrets/masks';
import type { GatedLog } from '../../model/gate/gated-log';
import { messageOf, responseOf } from '../../model/payloads';
import type { CallGroup } from './calls';

/** No token lies deeper, and each level is read again for the one below it. */
const MAX_DEPTH = 20;

/** Says whether the calls send a mask that is no secret of a server's settings. They are read only if that is asked. */
export function sentBy(log: GatedLog, groups: CallGroup[]): (name: string) => boolean {
  const { rows } = log.index;
  let sent: Set<string> | undefined;
  function read(): Set<string> {
    const names = new Set<string>();
    for (const row of groups.flatMap(({ calls }) => calls.flatMap((call) => call.messages()))) {
      const message = (rows.direction(row) === 'out' ? messageOf : responseOf)(log, row);
      for (const name of maskNamesIn(message?.text ?? '')) names.add(name);
    }
    for (const { conversation } of groups)
      for (const name of maskNamesIn(log.redact(JSON.stringify(conversation.server)))) names.delete(name);
    return names;
  }
  return (name) => (sent ??= read()).has(name);
}

/** A string with a mask, as JSON text. */
export interface MaskedString {
  path: JsonPath;
  json: string;
}

function stringsIn(json: string, path: JsonPath): MaskedString[] {
  if (!hasMask(json) || path.length > MAX_DEPTH) return [];
  if (json.startsWith('"')) return [{ path, json }];
  return entriesAt(json).flatMap(([key, child]) => (hasMask(String(key)) ? [] : stringsIn(child, [...path, key])));
}

/** Those at or below `path`. */
export const maskedStrings = (json: string, ...path: JsonPath): MaskedString[] =>
  hasMask(json) ? stringsIn(textAt(json, ...path) ?? '', path) : [];
