import type { Setting, Target, TargetOf } from '#shared/servers/config';
import { TRANSPORT_NAMES } from '#shared/servers/describe';
import { Checkbox } from '../../../ui';
import { FieldGroup, ListField, SecretInput, SelectField, SettingList, TextField } from './fields';

interface Props<Shown extends Target> {
  serverId: string;
  target: Shown;
  onChange: (target: Target) => void;
}

function Environment({ serverId, target, onChange }: Props<TargetOf<'stdio' | 'module'>>) {
  const change = (env: Setting[]) => onChange({ ...target, env });
  return <SettingList label="Environment" noun="variable" serverId={serverId} items={target.env} onChange={change} />;
}

function CommandFields({ serverId, target, onChange }: Props<TargetOf<'stdio'>>) {
  const optional = (name: 'cwd' | 'envFile') => ({
    value: target[name] ?? '',
    onText: (text: string) => onChange({ ...target, [name]: text || undefined }),
  });
  return (
    <>
      <TextField
        label="Command"
        placeholder="node"
        value={target.command}
        onText={(command) => onChange({ ...target, command })}
      />
      <ListField<{ value: string; secret?: boolean; quoted?: boolean }>
        label="Arguments"
        noun="argument"
        blank={{ value: '' }}
        items={target.args.map((value, index) => ({
          value,
          secret: target.secretArgs.includes(index),
          quoted: target.quotedArgs?.includes(index),
        }))}
        onChange={(items) =>
          onChange({
            ...target,
            args: items.map(({ value }) => value),
            secretArgs: items.flatMap(({ secret }, index) => (secret ? [index] : [])),
            quotedArgs: target.quotedArgs && items.flatMap(({ quoted }, index) => (quoted ? [index] : [])),
          })
        }
      >
        {(item, set, name) => <SecretInput label={name} serverId={serverId} {...item} onChange={set} />}
      </ListField>
      <TextField label="Working folder" placeholder="Where Wirelens was started" {...optional('cwd')} />
      <Environment serverId={serverId} target={target} onChange={onChange} />
      <TextField label="Env file" placeholder="Such as .env, read at each connection" {...optional('envFile')} />
      <FieldGroup label="Inheritance">
        <Checkbox
          label="Pass on my whole environment, secrets included"
          checked={target.inheritEnv}
          onChange={(checked) => onChange({ ...target, inheritEnv: checked })}
        />
      </FieldGroup>
    </>
  );
}

const TRANSPORTS = [
  { id: 'auto', label: 'Detect' },
  { id: 'http', label: TRANSPORT_NAMES.http },
  { id: 'sse', label: TRANSPORT_NAMES.sse },
] as const;

function UrlFields({ serverId, target, onChange }: Props<TargetOf<'url'>>) {
  return (
    <>
      <TextField
        label="URL"
        placeholder="http://localhost:8000/mcp"
        value={target.url}
        onText={(url) => onChange({ ...target, url })}
      />
      <SelectField
        label="Transport"
        value={target.transport}
        options={TRANSPORTS}
        onChange={(transport) => onChange({ ...target, transport })}
      />
      <SettingList
        label="Headers"
        noun="header"
        serverId={serverId}
        items={target.headers}
        onChange={(headers) => onChange({ ...target, headers })}
      />
    </>
  );
}

export function TargetFields({ target, ...rest }: Props<Target>) {
  switch (target.kind) {
    case 'stdio':
      return <CommandFields target={target} {...rest} />;
    case 'url':
      return <UrlFields target={target} {...rest} />;
    case 'module':
      return (
        <>
          <TextField
            label="File"
            placeholder="A module that exports a server or a factory"
            value={target.file}
            onText={(file) => rest.onChange({ ...target, file })}
          />
          <Environment target={target} {...rest} />
        </>
      );
    case 'demo':
      return null;
  }
}
