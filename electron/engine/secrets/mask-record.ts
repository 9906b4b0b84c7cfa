import { tryParse } from '#shared/json/value';
import { hideIssued } from '#shared/secrets/issued';
import { hideInHeader, hideInJson, hideInQuery, hideInUrls, type Hide } from '#shared/secrets/places';
import { decodeHeaderValue } from '#shared/wire/mcp-headers';
import { isTraffic, type Traffic, type WireRecord } from '../recording/records';
import type { Vault } from './vault';

export interface MaskPolicy {
  vault: Vault;
  /** Lower-case names of the headers that the person marked secret. */
  secretHeaders: ReadonlySet<string>;
  /** Given for a file outside the data folder, where a server's session id is a secret too. */
  hideSessionId?: (id: string) => string;
}

const hideSessionParameter = (text: string, { hideSessionId }: MaskPolicy): string =>
  hideSessionId ? text.replace(/(?<=[?&]session_?id=)[^&\s]+/gi, hideSessionId) : text;

function maskHeader(name: string, value: string, policy: MaskPolicy): string {
  const { vault, secretHeaders, hideSessionId } = policy;
  const lowerName = name.toLowerCase();
  if (lowerName === 'mcp-session-id' && hideSessionId) return hideSessionId(value);
  const decoded = decodeHeaderValue(value);
  const secret = secretHeaders.has(lowerName);
  if (decoded === undefined) return hideInHeader({ name, value, secret }, vault.notice);
  const holdsSecret = vault.mask(hideInHeader({ name, value: decoded, secret }, vault.notice)) !== decoded;
  return holdsSecret ? vault.notice(name, decoded, 'base64') : value;
}

function maskHead(text: string, policy: MaskPolicy): string {
  const masked = text
    .replace(/^[^\r\n]*/, (startLine) => hideSessionParameter(hideInUrls(startLine, policy.vault.notice), policy))
    .replace(
      /(?<=\n)([^:\r\n]+)(:[ \t]*)([^\r\n]+)/g,
      (_line, name: string, colon: string, value: string) => name + colon + maskHeader(name, value, policy),
    );
  return policy.vault.mask(masked);
}

/** Masks what a person sends or an authorization server returns, by the names of its members. */
function maskByName(text: string, hide: Hide): string {
  return /^\s*[{[]/.test(text) ? hideInJson(text, hide) : hideInQuery(text, hide);
}

function maskTraffic(record: Traffic, policy: MaskPolicy): Traffic {
  const { vault } = policy;
  if (record.type === 'head') {
    const url = record.url && vault.mask(hideSessionParameter(hideInUrls(record.url, vault.notice), policy));
    return { ...record, url, head: undefined, text: maskHead(record.text, policy) };
  }
  let { text, before, after } = record;
  if (record.direction === 'out' || record.purpose === 'auth') text = maskByName(text, vault.notice);
  else text = hideIssued(text, vault.notice);
  if (record.direction === 'out' && record.purpose === 'auth') {
    text = text.replace(/(?<="(code|code_verifier)"\s{0,9}:\s{0,9}")[^"\\]+(?=")/g, (value, name: string) =>
      vault.notice(name, value),
    );
  }
  if (record.type === 'sse') {
    if (record.sse?.event === 'endpoint') text = hideSessionParameter(hideInUrls(text, vault.notice), policy);
    before &&= vault.mask(before);
    after &&= vault.mask(after);
  }
  text = record.form === 'json' ? vault.maskJson(text) : vault.mask(text);
  if (text === record.text && before === record.before && after === record.after) return record;
  return { ...record, text, before, after, sse: undefined, value: record.form === 'json' ? tryParse(text) : undefined };
}

/** The record as it may be stored: the same object when it holds no secret. A `connection` record comes masked. */
export function maskRecord(record: WireRecord, policy: MaskPolicy): WireRecord {
  // What passes between Wirelens and an authorization server is not the MCP server's to be given.
  if (isTraffic(record))
    return maskTraffic(
      record,
      record.purpose === 'auth' ? { ...policy, vault: policy.vault.forServer(undefined) } : policy,
    );
  if (record.type === 'connection' || record.type === 'state' || record.message === undefined) return record;
  return { ...record, message: policy.vault.mask(record.message) };
}
