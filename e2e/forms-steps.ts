// What a person does in the form for each case in cases/forms.json.
import { expect, type Page } from '@playwright/test';

/** Works a form by the accessible names of its controls. A nested field is named like `box > label`. */
export function formOn(page: Page) {
  const control = (name: string) => page.locator('[data-pointer=""]').getByLabel(name, { exact: true });
  const row = (pointer: string) => page.locator(`[data-pointer=${JSON.stringify(pointer)}]`);
  const click = (name: string) => control(name).click();
  return {
    control,
    row,
    type: (name: string, text: string) => control(name).pressSequentially(text),
    async erase(name: string, keys: number) {
      for (let key = 0; key < keys; key++) await control(name).press('Backspace');
    },
    choose: (name: string, label: string) => control(name).selectOption({ label }),
    variant: (name: string, label: string) => control(`Variant of ${name}`).selectOption({ label }),
    toggle: (name: string, state: boolean) =>
      control(name)
        .getByRole('button', { name: String(state) })
        .click(),
    async set(pointer: string, state: string) {
      await row(pointer).getByRole('button', { name: 'Set to' }).first().click();
      await page.getByRole('menuitem', { name: state, exact: true }).click();
    },
    include: (name: string) => click(`Include ${name}`),
    /** Adding a row puts the focus in it. Each text is typed there, with Tab between them. */
    async add(name: string, ...texts: string[]) {
      await click(`Add to ${name}`);
      for (const [at, text] of texts.entries()) {
        if (at > 0) await page.keyboard.press('Tab');
        await page.keyboard.type(text);
      }
    },
    remove: (name: string) => click(`Remove ${name}`),
    async placeholder(name: string, text: string) {
      await expect(control(name)).toHaveAttribute('placeholder', text);
    },
  };
}

type Form = ReturnType<typeof formOn>;
type Action = Exclude<keyof Form, 'control' | 'row'>;
type Step = { [Name in Action]: [Name, ...Parameters<Form[Name]>] }[Action];

// prettier-ignore
export const STEPS: Record<string, Step[]> = {
  'zod3-untouched-optionals-are-omitted': [['type', 'query', 'maps']],
  'zod3-empty-and-falsy-values-are-sent-when-set': [
    ['type', 'query', 'maps'], ['set', '/note', 'Empty string'], ['type', 'limit', '0'], ['toggle', 'exact', false],
    ['set', '/tags', 'Empty list'], ['include', 'range'],
  ],
  'zod3-keys-follow-schema-order': [['toggle', 'exact', true], ['type', 'limit', '3'], ['type', 'query', 'maps']],
  'zod3-typed-then-erased-is-omitted': [
    ['type', 'price', '15'], ['erase', 'price', 2], ['type', 'note', 'draft'], ['erase', 'note', 5],
  ],
  'zod3-required-string-untouched': [['type', 'count', '10']],
  'zod3-required-string-set-empty': [['set', '/filter', 'Empty string'], ['type', 'count', '10']],
  'zod3-required-boolean-and-list-untouched': [],
  'zod3-no-parameters': [],
  'pydantic-nullable-string-typed': [['type', 'title', 'Tides'], ['type', 'author', 'null']],
  'pydantic-nullable-string-untouched': [['type', 'title', 'Tides']],
  'pydantic-nullable-integer-null-then-value': [
    ['set', '/days', 'Null'], ['placeholder', 'days', 'null'], ['set', '/days', 'Not set'], ['type', 'days', '14'],
  ],
  'pydantic-required-nullable-set-null': [['set', '/desk', 'Null']],
  'pydantic-nullable-lists': [
    ['set', '/tags', 'Null'], ['add', 'ids', '4'], ['add', 'ids', '5'], ['add', 'ids', '6'], ['remove', 'ids > 1'],
  ],
  'dotnet-nullable-type-arrays': [['type', 'limit', '5'], ['toggle', 'archived', false], ['set', '/owner', 'Null']],
  'pydantic-optional-defaults-untouched': [['placeholder', 'limit', '20'], ['placeholder', 'order', 'title']],
  'pydantic-optional-defaults-overridden': [['type', 'limit', '20'], ['toggle', 'in_stock', false]],
  'required-default-and-const-are-prefilled': [],
  'zod4-optional-object-with-required-const': [['type', 'name', 'nightly']],
  'pydantic-enum-behind-ref': [['choose', 'shelf', 'science']],
  'pydantic-nullable-enum-can-be-unset': [
    ['choose', 'shelf', 'travel'], ['choose', 'backup', 'fiction'], ['choose', 'backup', 'not set'],
  ],
  'pydantic-integer-enum-zero': [['choose', 'level', '0']],
  'dotnet-enum-with-null-and-no-type': [['choose', 'outbound', 'Fast'], ['choose', 'inbound', 'null']],
  'pydantic-number-text-is-kept': [['type', 'x', '-12.05'], ['type', 'y', '3.0'], ['type', 'z', '1e-9']],
  'dotnet-long-and-decimal-keep-every-digit': [
    ['type', 'id', '9223372036854775807'], ['type', 'amount', '12345678901234567.890'],
  ],
  'zod4-out-of-range-is-flagged-not-clamped': [['type', 'size', '500\t']],
  'zod3-strings-that-look-like-json': [['type', 'code', '00420'], ['type', 'flag', 'true'], ['type', 'raw', '{"a":1}']],
  'zod3-multiline-string': [['type', 'body', '  say "café"\nC:\\new ']],
  'pydantic-integer-or-string': [
    ['variant', 'first', 'integer'], ['type', 'first', '42'], ['variant', 'second', 'string'], ['type', 'second', '42'],
  ],
  'dotnet-integer-that-also-accepts-text': [['variant', 'count', 'integer'], ['type', 'count', '7']],
  'pydantic-dates-are-sent-as-typed': [['type', 'day', '2030-02-28'], ['type', 'starts', '2030-02-28T23:30:00-05:00']],
  'pydantic-model-behind-ref': [['type', 'box > label', 'Atlases']],
  'pydantic-required-model-with-only-optional-fields': [],
  'zod3-ref-to-sibling-property': [
    ['type', 'from > city', 'Northtown'], ['type', 'from > gate', '2'], ['type', 'to > city', 'Southport'],
  ],
  'pydantic-list-of-objects': [
    ['add', 'lines', 'A1'], ['type', 'lines > 0 > count', '1'], ['type', 'lines > 0 > note', 'gift'],
    ['add', 'lines', 'B2'], ['type', 'lines > 1 > count', '2'],
    ['add', 'lines', 'C3'], ['type', 'lines > 2 > count', '3'], ['remove', 'lines > 0'],
  ],
  'pydantic-dictionary': [['add', 'prices', 'tea.green', '4'], ['add', 'prices', 'coffee', '0']],
  'pydantic-free-form-object-edited-as-json': [
    ['type', 'data', '{"ids":[1,2]}'], ['erase', 'data', 2], ['type', 'data', ',9007199254740993]}'],
  ],
  'dotnet-any-value-boolean-schema': [['type', 'key', 'theme'], ['type', 'value', '[1,"a",null]']],
  'zod3-tuple-as-items-list': [['type', 'point > 0', '1.5'], ['type', 'point > 1', '7'], ['toggle', 'point > 2', false]],
  'zod4-tuple-as-prefix-items': [['type', 'span > 0', '30'], ['type', 'span > 1', '30']],
  'pydantic-recursive-model': [
    ['type', 'root > name', 'Plants'], ['add', 'root > children', 'Trees'], ['add', 'root > children > 0 > children', 'Oak'],
  ],
  'zod4-ref-to-root': [['type', 'field', 'colour'], ['include', 'not'], ['type', 'not > field', 'size']],
  'pydantic-discriminated-union-switch': [
    ['variant', 'delivery', 'courier'], ['type', 'delivery > street', '1 Example Road'], ['type', 'delivery > floor', '2'],
    ['variant', 'delivery', 'pickup'], ['type', 'delivery > branch', 'Central'],
  ],
  'pydantic-discriminator-not-listed-as-required': [['variant', 'figure', 'square'], ['type', 'figure > size', '4']],
  'dotnet-polymorphic-type-tag': [['variant', 'payment', 'voucher'], ['type', 'payment > code', 'SPRING']],
  'zod4-list-of-mixed-objects': [
    ['add', 'blocks'], ['variant', 'blocks > 0', 'text'], ['type', 'blocks > 0 > text', 'Hello'],
    ['add', 'blocks'], ['variant', 'blocks > 1', 'gap'], ['type', 'blocks > 1 > height', '8'],
  ],
  'zod4-union-at-the-root': [['variant', 'Arguments', 'shelf'], ['type', 'row', '12']],
  'all-of-at-the-root': [['type', 'summary', 'Order paper'], ['type', 'project', 'office']],
};
