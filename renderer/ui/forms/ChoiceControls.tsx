import { clip } from '#shared/format';
import { identity, itemsOf, listDraft, NULL, readDraft, stringDraft, stringOf } from '#shared/forms/draft';
import type { Option } from '#shared/forms/field';
import { optionOf } from '#shared/forms/options';
import { Checkbox, QuietButton, Select } from '..';
import { controlAttributes, placeholderOf, stateOf, type ControlProps } from './control';
import styles from './forms.module.css';
import { SuggestingInput } from './TextControls';

/** A longer list is searched by typing. */
const MAX_LISTED = 100;

export function StateWord(props: ControlProps) {
  return (
    <span className={styles.state} data-state={stateOf(props.value)}>
      {placeholderOf(props)}
    </span>
  );
}

export function BooleanControl(props: ControlProps<'boolean'>) {
  const { value, onChange, field } = props;
  const current = value && identity(value);
  return (
    <>
      <div role="group" className={styles.toggles} {...controlAttributes(props)} aria-required={undefined}>
        {['true', 'false'].map((text) => (
          <QuietButton
            key={text}
            aria-pressed={current === text}
            onClick={() => onChange(current === text ? undefined : readDraft(text))}
          >
            {text}
          </QuietButton>
        ))}
      </div>
      <StateWord {...props} field={{ ...field, default: undefined }} />
    </>
  );
}

function SearchedChoice(props: ControlProps<'choice'>) {
  const { shape, value, onChange } = props;
  const id = value && identity(value);
  const text = (id && shape.options.find((option) => option.id === id)?.label) ?? stringOf(value) ?? '';
  const wanted = text.toLowerCase();
  const suggestions: string[] = [];
  for (const { label } of shape.options)
    if (label.toLowerCase().includes(wanted) && suggestions.push(label) === MAX_LISTED) break;
  const choose = (typed: string) => shape.options.find(({ label }) => label === typed)?.value ?? stringDraft(typed);
  return (
    <SuggestingInput
      control={props}
      suggestions={suggestions}
      value={text}
      onText={(typed) => onChange(typed === '' ? undefined : choose(typed))}
    />
  );
}

export function ChoiceControl(props: ControlProps<'choice'>) {
  const { shape, field, value, onChange } = props;
  if (shape.options.length > MAX_LISTED) return <SearchedChoice {...props} />;
  const options = [...shape.options];
  for (const extra of [field.nullable ? NULL : undefined, value])
    if (extra && !options.some(({ id }) => id === identity(extra))) options.push(optionOf(extra, identity(extra)));
  const fallback = field.default && shape.options.find(({ id }) => field.default && id === identity(field.default));
  const unset = props.required
    ? 'required'
    : fallback && fallback.id !== 'null'
      ? `not set (${fallback.label})`
      : 'not set';
  return (
    <Select
      {...controlAttributes(props)}
      className={styles.fill}
      value={value ? identity(value) : ''}
      options={[{ id: '', label: unset }, ...options.map(({ id, label }) => ({ id, label: clip(label, 200) }))]}
      onChange={(chosen) => onChange(options.find(({ id }) => id === chosen)?.value)}
    />
  );
}

export function CheckboxesControl(props: ControlProps & { options: Option[] }) {
  const { options, value, onChange } = props;
  const items = itemsOf(value);
  return (
    <div role="group" className={styles.checkboxes} {...controlAttributes(props)} aria-required={undefined}>
      {options.map((option) => {
        const others = items.filter((item) => identity(item) !== option.id);
        const checked = others.length < items.length;
        return (
          <Checkbox
            key={option.id}
            label={option.label}
            checked={checked}
            onChange={() => onChange(listDraft(checked ? others : [...items, option.value]))}
          />
        );
      })}
      <StateWord {...props} />
    </div>
  );
}
