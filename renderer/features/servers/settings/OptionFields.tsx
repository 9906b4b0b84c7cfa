import { CLIENT_CAPABILITIES, type ClientCapability, type ServerOptions } from '#shared/servers/config';
import { LOG_LEVELS, REVISIONS, type LogLevel } from '#shared/wire/revisions';
import { Checkbox, TextInput } from '../../../ui';
import { FieldGroup, ListField, NumberField, SelectField, TextField } from './fields';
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
    <NumberField
      key={key}
      label={label}
      note={unit}
      step="any"
      aria-invalid={!(options[key] >= min)}
      defaultValue={Number.isNaN(options[key]) ? '' : options[key] / scale}
      onChange={({ target }) => onChange({ [key]: Math.round(target.valueAsNumber * scale) })}
    />
  ));
}

export function LogLevelField({ level, onChange }: { level?: LogLevel; onChange: (level?: LogLevel) => void }) {
  const options = [{ id: '', label: 'Not set' }, ...LOG_LEVELS] as const;
  return (
    <SelectField<LogLevel | ''>
      label="Log level"
      value={level ?? ''}
      options={options}
      onChange={(id) => onChange(id || undefined)}
    />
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
            onText={(text) => set({ ...root, uri: text })}
          />
          <TextInput
            className={styles.narrow}
            aria-label={`Name of ${name}`}
            placeholder="Name"
            value={root.name ?? ''}
            onText={(text) => set({ ...root, name: text || undefined })}
          />
        </>
      )}
    </ListField>
  );
}

export function ClientFields({ options, onChange }: Props) {
  const revisions = [...new Set(['auto', ...REVISIONS, options.protocol])];
  const declare = (changed: ClientCapability, on: boolean) =>
    onChange({
      capabilities: CLIENT_CAPABILITIES.filter((name) => (name === changed ? on : options.capabilities.includes(name))),
    });
  return (
    <>
      <SelectField
        label="Revision"
        value={options.protocol}
        options={revisions.map((id) => ({ id, label: id === 'auto' ? 'Detect' : id }))}
        onChange={(protocol) => onChange({ protocol })}
      />
      <TextField label="Client name" value={options.clientName} onText={(clientName) => onChange({ clientName })} />
      <LogLevelField level={options.logLevel} onChange={(logLevel) => onChange({ logLevel })} />
      <FieldGroup label="Capabilities">
        {CLIENT_CAPABILITIES.map((name) => (
          <Checkbox
            key={name}
            label={CAPABILITY_LABELS[name]}
            checked={options.capabilities.includes(name)}
            onChange={(checked) => declare(name, checked)}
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
          onChange={(checked) => onChange({ watch: checked })}
        />
        <Checkbox
          label="Then repeat the last call, with whatever effects it has"
          disabled={!options.watch}
          checked={options.watch && options.repeatLastCall}
          onChange={(checked) => onChange({ repeatLastCall: checked })}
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
          <TextInput mono aria-label={name} placeholder="A file or folder" value={path} onText={set} />
        )}
      </ListField>
      <p className={styles.note}>
        With no paths, Wirelens watches the folders of the source files that the command names.
      </p>
    </>
  );
}
