import { Eye, EyeOff, Lock, Plus, X } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { hasMask, maskNamesIn, maskOf, replaceMasks } from '#shared/secrets/masks';
import type { Setting } from '#shared/servers/config';
import { engine } from '../../../state/engine';
import { useRevealed } from '../../../state/presenting';
import { IconButton, QuietButton, Select, TextInput, type SelectProps } from '../../../ui';
import styles from './settings.module.css';

function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    <label className={styles.field}>
      <span>{label}</span>
      {children}
    </label>
  );
}

export function FieldGroup({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={label} className={styles.field}>
      <span>{label}</span>
      <div className={styles.stack}>{children}</div>
    </div>
  );
}

type InputFieldProps = ComponentProps<typeof TextInput> & { label: string };

export const TextField = ({ label, ...input }: InputFieldProps) => (
  <Field label={label}>
    <TextInput mono {...input} />
  </Field>
);

/** `note` follows the number, as its unit would. */
export const NumberField = ({ label, note, ...input }: InputFieldProps & { note: string }) => (
  <Field label={label}>
    <span className={styles.line}>
      <TextInput type="number" className={styles.number} {...input} />
      <small>{note}</small>
    </span>
  </Field>
);

export const SelectField = <Id extends string>({ label, ...select }: SelectProps<Id> & { label: string }) => (
  <Field label={label}>
    <Select {...select} />
  </Field>
);

interface ListFieldProps<Item> {
  label: string;
  noun: string;
  items: Item[];
  blank: Item;
  onChange: (items: Item[]) => void;
  children: (item: Item, set: (item: Item) => void, name: string) => ReactNode;
}

export function ListField<Item>({ label, noun, items, blank, onChange, children }: ListFieldProps<Item>) {
  return (
    <FieldGroup label={label}>
      {items.map((item, index) => (
        <div key={index} className={styles.line}>
          {children(item, (changed) => onChange(items.with(index, changed)), `${noun} ${index + 1}`)}
          <IconButton
            icon={X}
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange(items.toSpliced(index, 1))}
          />
        </div>
      ))}
      <QuietButton icon={Plus} className={styles.add} onClick={() => onChange([...items, blank])}>
        Add {noun}
      </QuietButton>
    </FieldGroup>
  );
}

async function unmask(text: string, serverId: string): Promise<string> {
  const names = maskNamesIn(text);
  const values = await Promise.all(
    names.map(async (name) => (await engine.revealSaved(name, serverId)) ?? engine.reveal(name, serverId)),
  );
  return replaceMasks(
    text,
    (name, encoding) => (encoding ? undefined : values[names.indexOf(name)]) ?? maskOf(name, encoding),
  );
}

interface SecretInputProps {
  label: string;
  placeholder?: string;
  serverId: string;
  value: string;
  secret?: boolean;
  onChange: (change: { value: string; secret?: boolean }) => void;
}

/** Revealing a mask shows the live value, and changes the setting only if it is edited. */
function Revealable({ label, placeholder = 'Value', serverId, value, secret, onChange }: SecretInputProps) {
  const [revealed, setRevealed] = useRevealed<{ of: string; text: string }>();
  const open = revealed?.of === value ? revealed.text : undefined;
  const masked = hasMask(value);
  const toggle = async () =>
    setRevealed(open === undefined ? { of: value, text: await unmask(value, serverId) } : undefined);
  return (
    <>
      <TextInput
        mono
        aria-label={label}
        placeholder={placeholder}
        type={secret && !masked && open === undefined ? 'password' : 'text'}
        value={open ?? value}
        onText={(text) => {
          if (open !== undefined) setRevealed({ of: text, text });
          onChange({ value: text, secret });
        }}
      />
      {(secret || masked) && (
        <IconButton
          icon={open === undefined ? Eye : EyeOff}
          label={`${open === undefined ? 'Reveal' : 'Hide'} ${label}`}
          onClick={toggle}
        />
      )}
    </>
  );
}

type SecretFieldProps = Omit<SecretInputProps, 'onChange' | 'secret'> & { onText: (text: string) => void };

/** A value that is always secret. */
export function SecretField({ onText, placeholder = '', ...input }: SecretFieldProps) {
  return (
    <div className={styles.field}>
      <span>{input.label}</span>
      <div className={styles.line}>
        <Revealable {...input} secret placeholder={placeholder} onChange={({ value }) => onText(value)} />
      </div>
    </div>
  );
}

/** A value that can be marked secret. */
export function SecretInput(props: SecretInputProps) {
  const { label, value, secret, onChange } = props;
  return (
    <>
      <Revealable {...props} />
      <IconButton
        icon={Lock}
        label={`Keep ${label} secret`}
        aria-pressed={secret === true}
        onClick={() => onChange({ value, secret: !secret })}
      />
    </>
  );
}

export function SettingList({
  serverId,
  ...list
}: Omit<ListFieldProps<Setting>, 'blank' | 'children'> & { serverId: string }) {
  return (
    <ListField<Setting> {...list} blank={{ name: '', value: '' }}>
      {(item, set, name) => (
        <>
          <TextInput
            mono
            className={styles.narrow}
            aria-label={`Name of ${name}`}
            placeholder="Name"
            value={item.name}
            onText={(text) => set({ ...item, name: text })}
          />
          <SecretInput
            label={`value of ${name}`}
            serverId={serverId}
            value={item.value}
            secret={item.secret}
            onChange={(change) => set({ ...item, ...change })}
          />
        </>
      )}
    </ListField>
  );
}
