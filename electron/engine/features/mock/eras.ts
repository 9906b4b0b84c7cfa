// Rewrites a result that was recorded in one era so that a client of the other accepts it.
import { arrayText, withDefault, withoutValue, withValue } from '#shared/json/edit';
import { itemsAt, textAt } from '#shared/json/spans';
import { listKindOf } from '#shared/wire/lists';
import { META } from '#shared/wire/revisions';

const isCacheable = (method: string): boolean =>
  method === 'server/discover' || method === 'resources/read' || listKindOf(method) !== undefined;

/** A cached answer would skip the next recorded one, so nothing may be cached. */
export function asModern(method: string, result: string): string {
  let text = withDefault(result, ['resultType'], '"complete"');
  if (method === 'tools/call') text = withDefault(text, ['content'], '[]');
  return isCacheable(method) ? withDefault(withDefault(text, ['ttlMs'], '0'), ['cacheScope'], '"private"') : text;
}

/** Before 2026, structured output can only be an object. */
const withObjectOutput = (tool: string): string =>
  textAt(tool, 'outputSchema', 'type') === '"object"' ? tool : withoutValue(tool, ['outputSchema']);

export function asLegacy(method: string, result: string): string {
  let text = [['resultType'], ['ttlMs'], ['cacheScope'], ['_meta', META.serverInfo]].reduce(withoutValue, result);
  if (textAt(text, '_meta') === '{}') text = withoutValue(text, ['_meta']);
  if (method === 'tools/list')
    return withValue(text, ['tools'], arrayText(itemsAt(text, 'tools').map(withObjectOutput)));
  return textAt(text, 'structuredContent')?.startsWith('{') ? text : withoutValue(text, ['structuredContent']);
}
