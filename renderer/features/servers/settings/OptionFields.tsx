import { CLIENT_CAPABILITIES, type ClientCapability, type ServerOptions } from '#shared/servers/config';
import { LOG_LEVELS, REVISIONS, type LogLevel } from '#shared/wire/revisions';
import { Checkbox, Select, TextInput } from '../../../ui';
import { Field, FieldGroup, ListField, TextField } from './fields';
import styles from './settings.module.css';

interface Props {
  options: ServerOptions;
  onChange: (change: Partial<ServerOptions>) => void;
}

export const CAPABILITY_LABELS: Record<ClientCapability, string> = {
  'elicitation-form': 'Elicitation by form',
  'elicitation-url': 'Elicitation by URL',
  sampling: 'Sampling',
  roots: 'Roots',
  tasks: 'Tasks',
};

/** `scale` is how many stored units make one shown, and `min` is in stored units. */
export const NUMBER_OPTIONS = [
  { key: 'timeoutMs', label: 'Request timeout', unit: 'seconds without an answer or progress', scale: 1000, min: 1 },
  { key: 'maxTimeoutMs', label: 'Longest request', unit: 'seconds, even with progress', scale: 1000, min: 1 },
  { key: 'reconnectAttempts', label: 'Reconnect attempts', unit: 'after a stream drops', scale: 1, min: 0 },
  { key: 'reconnectIntervalMs', label: 'Reconnect interval', unit: 'seconds between attempts', scale: 1000, min: 0 },
  { key: 'shutdownWaitMs', label: 'Shutdown wait', unit: 'seconds before a process is signalled', scale: 1000, min: 0 },
] as const;

export function TimingFields({ options, onChange }: Props) {
  return NUMBER_OPTIONS.map(({ key, label, unit, scale, min }) => (
    <Field key={key} label={label}>
      <span className={styles.line}>
        <TextInput
          type="number"
          step="any"
          className={styles.number}
          aria-invalid={!(options[key] >= min)}
          defaultValue={Number.isNaN(options[key]) ? '' : options[key] / scale}
          onChange={({ target }) => onChange({ [key]: Math.round(target.valueAsNumber * scale) })}
        />
        <small>{unit}</small>
      </span>
    </Field>
  ));
}

export function LogLevelField({ level, onChange }: { level?: LogLevel; onChange: (level?: LogLevel) => void }) {
  return (
    <Field label="Log level">
      <Select value={level ?? ''} onChange={({ target }) => onChange(LOG_LEVELS.find((each) => each === target.value))}>
        <option value="">Not set</option>
        {LOG_LEVELS.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </Select>
    </Field>
  );
}

type Roots = ServerOptions['roots'];

export function RootsField({ roots, onChange }: { roots: Roots; onChange: (roots: Roots) => void }) {
  return (
    <ListField<Roots[number]> label="Roots" noun="root" blank={{ uri: '' }} items={roots} onChange={onChange}>
      {(root, set, name) => (
        <>
          <TextInput
            mono
            aria-label={`URI of ${name}`}
            placeholder="file:///path/to/project"
            value={root.uri}
            onChange={({ target }) => set({ ...root, uri: target.value })}
          />
          <TextInput
            className={styles.narrow}
            aria-label={`Name of ${name}`}
            placeholder="Name"
            value={root.name ?? ''}
            onChange={({ target }) => set({ ...root, name: target.value || undefined })}
          />
        </>
      )}
    </ListField>
  );
}

export function ClientFields({ options, onChange }: Props) {
  const declare = (changed: ClientCapability, on: boolean) =>
    onChange({
      capabilities: CLIENT_CAPABILITIES.filter((name) => (name === changed ? on : options.capabilities.includes(name))),
    });
  return (
    <>
      <Field label="Revision">
        <Select value={options.protocol} onChange={({ target }) => onChange({ protocol: target.value })}>
          {[...new Set(['auto', ...REVISIONS, options.protocol])].map((revision) => (
            <option key={revision} value={revision}>
              {revision === 'auto' ? 'Detect' : revision}
            </option>
          ))}
        </Select>
      </Field>
      <TextField label="Client name" value={options.clientName} onChange={(clientName) => onChange({ clientName })} />
      <LogLevelField level={options.logLevel} onChange={(logLevel) => onChange({ logLevel })} />
      <FieldGroup label="Capabilities">
        {CLIENT_CAPABILITIES.map((name) => (
          <Checkbox
            key={name}
            label={CAPABILITY_LABELS[name]}
            checked={options.capabilities.includes(name)}
            onChange={({ target }) => declare(name, target.checked)}
          />
        ))}
      </FieldGroup>
      <RootsField roots={options.roots} onChange={(roots) => onChange({ roots })} />
    </>
  );
}

export function WatchFields({ options, onChange }: Props) {
  return (
    <>
      <FieldGroup label="When files change">
        <Checkbox
          label="Restart the command or module"
          checked={options.watch}
          onChange={({ target }) => onChange({ watch: target.checked })}
        />
        <Checkbox
          label="Then repeat the last call, with whatever effects it has"
          disabled={!options.watch}
          checked={options.watch && options.repeatLastCall}
          onChange={({ target }) => onChange({ repeatLastCall: target.checked })}
        />
      </FieldGroup>
      <ListField<string>
        label="Paths"
        noun="path"
        blank=""
        items={options.watchPaths}
        onChange={(watchPaths) => onChange({ watchPaths })}
      >
        {(path, set, name) => (
          <TextInput
            mono
            aria-label={name}
            placeholder="A file or folder"
            value={path}
            onChange={({ target }) => set(target.value)}
          />
        )}
      </ListField>
      <p className={styles.note}>
        With no paths, Wirelens watches the folders of the source files that the command names.
      </p>
    </>
  );
}
