// Chooses among recorded requests that all fit a live one, because only their masks differ.
import { canonicalText } from '#shared/contract/canonical';
import { answerOf, isQuestion } from '#shared/fixtures/answer';
import { valuesAtMasks } from '#shared/fixtures/compare';
import type { Exchange } from '#shared/fixtures/fixture';
import type { MaskedValue } from '#shared/fixtures/masked';
import { wholeMask } from '#shared/fixtures/masked';
import { withoutValue } from '#shared/json/edit';
import { parseTree } from '#shared/json/tree';
import { maskOf, variableFor } from '#shared/secrets/masks';

const MAX_NAMED = 10;

export type ValueOf = (name: string) => string | undefined;

const keyOf = ({ path, position, name }: MaskedValue): string => JSON.stringify([path, position, name]);

/**
 * Those of `rivals` that the `live` parameters are known to be, by holding a mask's value or the mask itself, and the
 * `masks` in which the rivals differ.
 */
export function identify<Rival>(
  rivals: Map<Rival, string>,
  live: string,
  valueOf: ValueOf,
): { identified: Rival[]; masks: string[] } {
  const found = Array.from(rivals, ([rival, params]) => ({ rival, values: [...valuesAtMasks(params, live)] }));
  const counts = new Map<string, number>();
  for (const key of found.flatMap(({ values }) => values.map(keyOf))) counts.set(key, (counts.get(key) ?? 0) + 1);
  const telling = found.map(({ rival, values }) => ({
    rival,
    values: values.filter((value) => counts.get(keyOf(value)) !== rivals.size),
  }));
  const masks = [...new Set(telling.flatMap(({ values }) => values.map(({ name }) => name)))];
  const knownValues = new Set(masks.map(valueOf));
  /** Undefined where nothing speaks for or against it. */
  const isRight = ({ name, value }: MaskedValue): boolean | undefined => {
    const echoed = wholeMask(value);
    if (echoed) return echoed.name === name;
    return valueOf(name) !== undefined || knownValues.has(value) ? valueOf(name) === value : undefined;
  };
  const identified = telling.flatMap(({ rival, values }) => {
    const rightness = values.map(isRight);
    return rightness.includes(true) && !rightness.includes(false) ? [rival] : [];
  });
  return { identified, masks };
}

/** Equal for two requests if a client could not tell their answers apart, however often it asked. */
export function answersKey(answers: Pick<Exchange, 'during' | 'response'>[]): string {
  const keys = answers.map(({ during, response }) => {
    const notifications = during
      .filter(({ from, body }) => from === 'server' && !isQuestion(body))
      .map(({ body }) => withoutValue(withoutValue(body, ['params', 'progressToken']), ['id']));
    const answer = answerOf({ request: { body: '{}' }, during, response }, true);
    return [answer, ...notifications].map((json) => canonicalText(parseTree(json))).join();
  });
  while (keys.length > 1 && keys.at(-1) === keys.at(-2)) keys.pop();
  return keys.join('\n');
}

export function ambiguityText(count: number, masks: string[]): string {
  const list = (spell: (name: string) => string) =>
    masks.slice(0, MAX_NAMED).map(spell).join(', ') + (masks.length > MAX_NAMED ? ', …' : '');
  return (
    `${count} recorded requests fit this one and have different answers. Only masks tell them apart: ${list((name) => maskOf(name))}. ` +
    `Send the mask itself as the value, or start the mock with the recorded values in ${list(variableFor)} and send one of those. ` +
    'If a value is no secret, write it in place of its mask in the fixture.'
  );
}
