import { Plus, X } from 'lucide-react';
import { memo, useEffect, useEffectEvent, useId, useRef, useState, type CSSProperties } from 'react';
import type { SchemaProblem } from '#shared/schema/validation';
import { clip, plural } from '#shared/format';
import { identity, readDraft, type Draft } from '#shared/forms/draft';
import type { Variant } from '#shared/forms/field';
import { fieldHelp, fieldHint } from '#shared/forms/hints';
import { present, switchVariant } from '#shared/forms/presentation';
import type { FormRow, RowEdit } from '#shared/forms/rows';
import { printTree } from '#shared/json/tree';
import { childPointer, isWithin } from '#shared/schema/pointer';
import { MISSING } from '#shared/schema/wording';
import { Button, IconButton, Menu, QuietButton, TextInput, type MenuItem } from '..';
import { offerUndo } from '../toast';
import { stateOf, type Complete, type ControlProps, type Place } from './control';
import { FieldControl, VariantSelect } from './FieldControl';
import styles from './forms.module.css';
import { Fault, Help, Problems } from './Notes';
import { useRows, type RowsState } from './use-rows';
import { stateItems } from './value-menu';

interface FieldRowProps extends Place, Pick<FormRow, 'name' | 'field' | 'required' | 'value'> {
  kind: FormRow['kind'] | 'root';
  rowKey: string;
  onEdit: (key: string, edit: RowEdit) => void;
  complete?: Complete;
}

const NO_PROBLEMS: SchemaProblem[] = [];

/** Stands for the rows that are not drawn yet, and asks for some as soon as it is in view. */
function MoreRows({ count, onShow }: { count: number; onShow: () => void }) {
  const ref = useRef<HTMLButtonElement>(null);
  const show = useEffectEvent(onShow);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && show());
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, [count]);
  return (
    <QuietButton ref={ref} onClick={onShow}>
      {plural(count, 'more row')}
    </QuietButton>
  );
}

function Rows({ rows, parent }: { rows: RowsState; parent: FieldRowProps }) {
  const isRoot = parent.kind === 'root';
  const groups = rows.head.filter(({ value }) => value?.type === 'object' || value?.type === 'array').length;
  const draw = ({ key, at: _at, ...row }: FormRow) => {
    const pointer = childPointer(parent.pointer, row.name);
    const problems = parent.problems.filter((problem) => isWithin(problem.pointer, pointer));
    return (
      <FieldRow
        {...row}
        key={row.kind === 'property' ? key : `${key} ${rows.generation}`}
        rowKey={key}
        onEdit={rows.edit}
        pointer={pointer}
        label={isRoot ? row.name || '""' : `${parent.label} > ${row.name}`}
        depth={parent.depth + 1}
        room={Math.floor(parent.room / Math.max(groups, 1))}
        problems={problems.length > 0 ? problems : NO_PROBLEMS}
        complete={isRoot ? parent.complete : undefined}
      />
    );
  };
  const more = rows.hidden > 0 && <MoreRows key="more" count={rows.hidden} onShow={rows.showMore} />;
  return (
    <div data-rows className={styles.rows} style={{ '--depth': parent.depth } as CSSProperties}>
      {[...rows.head.map(draw), more, ...rows.tail.map(draw)]}
    </div>
  );
}

function RowName({ kind, name, required, id, rowKey, onEdit }: FieldRowProps & { id: string }) {
  if (kind === 'entry')
    return (
      <TextInput
        mono
        aria-label="Key"
        placeholder="key"
        value={name}
        onText={(text) => onEdit(rowKey, { rename: text })}
      />
    );
  return (
    <label htmlFor={id} className={styles.name} data-kind={kind} data-required={required}>
      {clip(name, 200) || '""'}
    </label>
  );
}

/** Those problems that no row inside this one will show. */
function ownProblems({ problems, pointer }: Place, { head, tail }: RowsState): SchemaProblem[] {
  if (problems.length === 0) return problems;
  const inner = [...head, ...tail].map(({ name }) => childPointer(pointer, name));
  return problems.filter((problem) => !inner.some((child) => isWithin(problem.pointer, child)));
}

/** One value: its name, control and notes, and the rows inside it. */
export const FieldRow = memo(function Field(props: FieldRowProps) {
  const { kind, name, label, value, required, pointer, depth, rowKey, onEdit, complete } = props;
  const id = useId();
  const element = useRef<HTMLDivElement>(null);
  const [picked, setPicked] = useState<Variant>();
  const [asJson, setAsJson] = useState(false);
  const declared = props.field();
  const { field, variant, checkboxes, shape: fitting } = present(declared, value, depth, picked);
  const shape = asJson ? ({ kind: 'json' } as const) : fitting;

  const set = (next?: Draft) => onEdit(rowKey, { set: next });
  // The control must not turn into another one under the person's hands.
  function onChange(next: Draft | undefined) {
    if (variant) setPicked(variant);
    if (shape.kind === 'json') setAsJson(true);
    set(next);
  }
  function reset(next?: Draft) {
    setAsJson(false);
    set(next);
    if (!value || stateOf(value) !== 'set' || (next && identity(next) === identity(value))) return;
    // Only this value comes back, so what is typed elsewhere meanwhile stays.
    offerUndo(`The value of ${clip(label, 60)} was replaced.`, () => {
      setPicked(variant);
      setAsJson(asJson);
      set(value);
    });
  }
  function onPick(next?: Variant) {
    setPicked(next);
    reset(next && switchVariant(value, variant, next));
  }

  const group = (shape.kind === 'object' || shape.kind === 'list') && !checkboxes ? shape : undefined;
  const unfolded = value ? value.type !== 'null' : kind === 'root' || (required && shape.kind === 'list');
  const rows = useRows(element, group, { value, onChange, room: props.room });
  const showsRows = unfolded && rows.all.length > 0;

  const own = showsRows ? ownProblems(props, rows) : props.problems;
  // A validation is a moment behind the value, and a missing value is already plain from its control.
  const problems = own.filter((problem) => !(problem.pointer === pointer && problem.message === MISSING && value));
  const spelledOut = shape.kind === 'union' ? [] : problems.filter(({ message }) => !(message === MISSING && !value));
  const control: ControlProps = {
    ...props,
    id,
    field,
    shape,
    onChange,
    problems,
    required: required || problems.length > spelledOut.length,
    suggest: complete && kind === 'property' ? (typed) => complete(name, typed) : undefined,
  };

  const isRemovable = kind === 'item' || kind === 'entry';
  const toggleJson: MenuItem =
    shape.kind === 'json'
      ? {
          label: 'Edit as form',
          disabled: field.shape.kind === 'json' || value?.fault !== undefined,
          run: () => reset(value && readDraft(printTree(value))),
        }
      : { label: 'Edit as JSON', run: () => setAsJson(true) };
  const isBare = kind === 'root' && declared.shape.kind === 'object' && shape.kind === 'object';

  return (
    <div ref={element} data-pointer={pointer} data-flagged={problems.length > 0} className={styles.field}>
      {!isBare && (
        <div className={styles.row}>
          <RowName {...props} id={id} />
          <div className={styles.control}>
            {declared.shape.kind === 'union' && (
              <VariantSelect {...control} shape={declared.shape} variant={variant} onPick={onPick} />
            )}
            <FieldControl {...control} checkboxes={checkboxes} unfolded={unfolded} onAdd={rows.add} />
            {isRemovable && (
              <IconButton
                icon={X}
                className={styles.remove}
                label={`Remove ${label}`}
                onClick={() => onEdit(rowKey, 'remove')}
              />
            )}
          </div>
          <Menu
            label="Set to"
            items={[...stateItems(field, !isRemovable && kind !== 'root', reset), 'separator', toggleJson]}
          />
          <div id={`${id}-notes`} className={styles.notes}>
            <Fault fault={value?.fault} />
            <Problems problems={spelledOut} pointer={pointer} />
            {!isRemovable && kind !== 'root' && <Help help={fieldHelp(declared, name)} hint={fieldHint(field)} />}
          </div>
        </div>
      )}
      {showsRows && <Rows rows={rows} parent={props} />}
      {isBare && (
        <footer className={styles.end}>
          {!showsRows && <p className={styles.help}>The schema declares no fields, so there is nothing to fill in.</p>}
          <Problems problems={spelledOut} pointer={pointer} />
          {shape.open && (
            <Button size="small" icon={Plus} onClick={rows.add}>
              Add a property
            </Button>
          )}
        </footer>
      )}
    </div>
  );
});
