import type { NetworkSettings } from '#shared/servers/config';
import { Checkbox, Notice } from '../../../ui';
import { FieldGroup, SecretField, TextField } from './fields';

interface Props {
  serverId: string;
  network: NetworkSettings;
  onChange: (network: NetworkSettings) => void;
}

export function NetworkFields({ serverId, network, onChange }: Props) {
  const text = (name: Exclude<keyof NetworkSettings, 'insecure'>) => ({
    value: network[name] ?? '',
    onText: (value: string) => onChange({ ...network, [name]: value || undefined }),
  });
  return (
    <>
      <TextField label="Proxy" placeholder="From HTTPS_PROXY and NO_PROXY, or a URL, or none" {...text('proxy')} />
      <TextField label="Extra CA" placeholder="A PEM file, trusted besides the usual ones" {...text('caFile')} />
      <TextField label="Client certificate" placeholder="A PEM file, for mutual TLS" {...text('certFile')} />
      <TextField label="Client key" placeholder="A PEM file, unless the certificate’s holds it" {...text('keyFile')} />
      <SecretField
        label="Key passphrase"
        placeholder="If the key has one"
        serverId={serverId}
        {...text('passphrase')}
      />
      <FieldGroup label="Verification">
        <Checkbox
          label="Do not verify this server’s certificate"
          checked={network.insecure === true}
          onChange={(checked) => onChange({ ...network, insecure: checked || undefined })}
        />
        {network.insecure && (
          <Notice tone="warning">
            Anyone on the way to the server can read and change the traffic, tokens included. An extra CA is safer.
          </Notice>
        )}
      </FieldGroup>
    </>
  );
}
