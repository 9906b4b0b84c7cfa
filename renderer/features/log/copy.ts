import { formatCount, plural } from '#shared/format';
import { compactJson } from '#shared/json/layout';
import { limits } from '#shared/limits';
import { copyText } from '../../state/clipboard';
import { engine, useLogState } from '../../state/engine';
import { toast } from '../../ui';
import { useLog } from '../../state/log/view';

export type PayloadPart = 'message' | 'response';

/** The position of the first row under the filter whose id is `id` or later. */
async function positionFrom(id: number): Promise<number> {
  let low = 0;
  let high = useLogState.getState().matched;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const [row] = await engine.rows(middle, 1);
    if (row && row.id < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

async function selectedIds(): Promise<number[]> {
  const ids: number[] = [];
  for (const [first, last] of useLog.getState().selection) {
    if (first === last) {
      ids.push(first);
      continue;
    }
    const [start, end] = await Promise.all([positionFrom(first), positionFrom(last + 1)]);
    if (ids.length + end - start > limits.copiedRows) {
      throw new Error(`Up to ${formatCount(limits.copiedRows)} rows can be copied at once. Select fewer.`);
    }
    ids.push(...(await engine.rows(start, end - start)).map(({ id }) => id));
  }
  return ids;
}

/** One message is copied as it is shown, and several as one line each. */
export async function copySelection(part: PayloadPart): Promise<void> {
  const ids = await selectedIds();
  const texts: string[] = [];
  for (const id of ids) {
    const payload = (await engine.detail(id))[part];
    if (!payload) continue;
    if (payload.truncated) throw new Error(`The ${part} of row ${id} is too large to copy. Save it from its details.`);
    texts.push(ids.length > 1 && payload.format === 'json' ? compactJson(payload.text) : payload.text);
  }
  if (texts.length === 0) return toast(`The selection has no ${part} to copy.`);
  await copyText(texts.join('\n'));
  toast(`Copied ${plural(texts.length, part)}`);
}
