import { clip } from '#shared/format';
import { identity, listDraft, NULL, objectDraft, stringDraft, type Draft } from '#shared/forms/draft';
import type { Field, Shape } from '#shared/forms/field';
import type { MenuItem } from '..';

const EMPTY: Partial<Record<Shape['kind'], [label: string, value: Draft]>> = {
  text: ['Empty string', stringDraft('')],
  list: ['Empty list', listDraft([])],
  object: ['Empty object', objectDraft([])],
};

/** The states that typing cannot reach. Null is offered even where it is not allowed, to try the server with. */
export function stateItems(field: Field, canBeAbsent: boolean, set: (value?: Draft) => void): MenuItem[] {
  const states: ([string, Draft | undefined] | undefined)[] = [
    canBeAbsent ? ['Not set', undefined] : undefined,
    ['Null', NULL],
    EMPTY[field.shape.kind],
    field.default && field.default.type !== 'null'
      ? [`Default: ${clip(identity(field.default), 30)}`, field.default]
      : undefined,
  ];
  return states.flatMap((state) => (state ? { label: state[0], run: () => set(state[1]) } : []));
}
