import { Plus } from 'lucide-react';
import { plural } from '#shared/format';
import { itemsOf, listDraft } from '#shared/forms/draft';
import type { Option, Variant } from '#shared/forms/field';
import { bareObject } from '#shared/forms/initial';
import { Button, Select } from '..';
import { BooleanControl, CheckboxesControl, ChoiceControl, StateWord } from './ChoiceControls';
import { controlAttributes, placeholderOf, stateOf, type ControlProps } from './control';
import styles from './forms.module.css';
import { JsonControl, NumberControl, TextControl } from './TextControls';

interface GroupProps {
  /** The group's rows are drawn. */
  unfolded: boolean;
  onAdd: () => void;
}

/** The line above the rows of an object or a list. */
function GroupControl(props: ControlProps<'object' | 'list'> & GroupProps) {
  const { shape, field, value, onChange, label, unfolded, onAdd } = props;
  const summary = shape.kind === 'list' ? plural(itemsOf(value).length, 'item') : (field.title ?? 'object');
  const isFixed = (shape.kind === 'list' ? shape.positions : shape.properties).length > 0;
  const include = () => onChange(shape.kind === 'list' ? listDraft([]) : bareObject(field));
  return (
    <>
      {isFixed && !unfolded ? (
        <Button size="small" icon={Plus} aria-label={`Include ${label}`} onClick={include}>
          Include
        </Button>
      ) : (
        shape.open && (
          <Button size="small" icon={Plus} aria-label={`Add to ${label}`} onClick={onAdd}>
            Add
          </Button>
        )
      )}
      {stateOf(value) === 'set' ? <span className={styles.state}>{summary}</span> : <StateWord {...props} />}
    </>
  );
}

export function VariantSelect(
  props: ControlProps<'union'> & { variant?: Variant; onPick: (variant?: Variant) => void },
) {
  const { shape, variant, onPick, label, id } = props;
  return (
    <Select
      {...controlAttributes(props)}
      id={`${id}-variant`}
      aria-label={`Variant of ${label}`}
      data-state={variant ? 'set' : props.value?.type === 'null' ? 'null' : 'absent'}
      className={styles.variant}
      value={variant ? shape.variants.indexOf(variant) : -1}
      options={shape.variants.map((each, at) => ({ id: at, label: each.label }))}
      onChange={(at) => onPick(shape.variants[at])}
    >
      {!variant && (
        <option value={-1}>{props.value?.type === 'null' ? placeholderOf(props) : 'choose a variant'}</option>
      )}
    </Select>
  );
}

export function FieldControl(props: ControlProps & GroupProps & { checkboxes?: Option[] }) {
  const { shape, checkboxes } = props;
  switch (shape.kind) {
    case 'text':
      return <TextControl {...props} shape={shape} />;
    case 'number':
      return <NumberControl {...props} shape={shape} />;
    case 'boolean':
      return <BooleanControl {...props} shape={shape} />;
    case 'choice':
      return <ChoiceControl {...props} shape={shape} />;
    case 'object':
    case 'list':
      return checkboxes ? (
        <CheckboxesControl {...props} options={checkboxes} />
      ) : (
        <GroupControl {...props} shape={shape} />
      );
    case 'json':
      return <JsonControl {...props} />;
    case 'union':
      return null;
  }
}
