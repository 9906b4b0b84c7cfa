import { useQuery } from '@tanstack/react-query';
import { useState, type ComponentProps } from 'react';
import { numberDraft, readDraft, stringDraft, stringOf } from '#shared/forms/draft';
import { printTree } from '#shared/json/tree';
import { TextArea, TextInput } from '..';
import { controlAttributes, placeholderOf, stateOf, type ControlProps } from './control';

const boxAttributes = (props: ControlProps) => ({
  ...controlAttributes(props),
  mono: true,
  placeholder: placeholderOf(props),
});

type BoxProps = ComponentProps<typeof TextInput> & { control: ControlProps };

export function SuggestingInput({ control, suggestions, ...rest }: BoxProps & { suggestions: string[] }) {
  const listId = `${control.id}-suggestions`;
  return (
    <>
      <TextInput {...boxAttributes(control)} list={listId} {...rest} />
      <datalist id={listId}>
        {[...new Set(suggestions)].map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </>
  );
}

export function TextControl(props: ControlProps<'text'>) {
  const { value, onChange, suggest } = props;
  const text = stringOf(value) ?? '';
  const box = { value: text, onText: (typed: string) => onChange(typed === '' ? undefined : stringDraft(typed)) };
  if (suggest && !text.includes('\n')) return <CompletedText {...box} control={props} />;
  return <TextArea {...boxAttributes(props)} {...box} rows={1} />;
}

function CompletedText({ control, ...box }: BoxProps & { value: string }) {
  const [focused, setFocused] = useState(false);
  const { data } = useQuery({
    queryKey: ['suggestions', control.id, box.value],
    queryFn: async () => (await control.suggest?.(box.value)) ?? [],
    enabled: focused,
  });
  return (
    <SuggestingInput
      {...box}
      control={control}
      suggestions={data ?? []}
      onFocus={() => setFocused(true)}
      onBlur={() => setFocused(false)}
    />
  );
}

/** A text box, because a number input would round and reformat what is typed. */
export function NumberControl(props: ControlProps<'number'>) {
  const { value, onChange } = props;
  return (
    <TextInput
      {...boxAttributes(props)}
      value={value?.type === 'number' ? value.text : (stringOf(value) ?? '')}
      onText={(typed) => onChange(typed.trim() ? numberDraft(typed.trim()) : undefined)}
    />
  );
}

export function JsonControl(props: ControlProps) {
  const { value, onChange } = props;
  // An empty object that the form put there is a placeholder, so that typing starts from nothing.
  const isUntouched = value?.type === 'object' && stateOf(value) === 'empty';
  const text = !value || isUntouched ? '' : (value.typed ?? printTree(value));
  return (
    <TextArea
      {...boxAttributes(props)}
      data-json
      rows={1}
      value={text}
      onText={(typed) => onChange(typed.trim() ? { ...readDraft(typed), typed } : undefined)}
    />
  );
}
