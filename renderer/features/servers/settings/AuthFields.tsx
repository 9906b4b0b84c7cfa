import { useState, type ReactNode } from 'react';
import type { AUTH_METHODS } from '#shared/servers/auth-methods';
import type { AuthSettings } from '#shared/servers/config';
import { Checkbox } from '../../../ui';
import { FieldGroup, NumberField, SecretField, SelectField, TextField } from './fields';
import styles from './settings.module.css';

type Method = (typeof AUTH_METHODS)[number];
type Name = Exclude<keyof AuthSettings, 'method'>;
type TextName = Exclude<Name, 'callbackPort' | 'dpop'>;

const DISCOVERED = 'Discovered';

const TEXTS: Record<TextName, { label: string; placeholder?: string; secret?: boolean }> = {
  token: { label: 'Token', placeholder: 'Without the word Bearer', secret: true },
  clientId: { label: 'Client ID', placeholder: 'At the server’s authorization server' },
  clientSecret: { label: 'Client secret', secret: true },
  privateKey: { label: 'Private key file', placeholder: 'A PEM file, in place of a secret' },
  signingAlgorithm: { label: 'Signing algorithm', placeholder: 'Taken from the key' },
  clientMetadataUrl: { label: 'Client metadata URL', placeholder: 'An https document that describes the client' },
  scope: { label: 'Scope', placeholder: 'What the server asks for' },
  resource: { label: 'Resource', placeholder: DISCOVERED },
  issuer: { label: 'Issuer', placeholder: DISCOVERED },
  authorizationEndpoint: { label: 'Authorization URL', placeholder: DISCOVERED },
  tokenEndpoint: { label: 'Token URL', placeholder: DISCOVERED },
  registrationEndpoint: { label: 'Registration URL', placeholder: DISCOVERED },
  idpIssuer: { label: 'Identity provider', placeholder: 'Its issuer, such as https://login.example.com' },
  idpTokenEndpoint: { label: 'Provider token URL', placeholder: DISCOVERED },
  idpClientId: { label: 'Provider client ID', placeholder: 'At the identity provider' },
  idpClientSecret: { label: 'Provider secret', placeholder: 'If the client has one', secret: true },
  idToken: { label: 'Identity token', placeholder: 'A JWT', secret: true },
  idTokenCommand: { label: 'Token command', placeholder: 'Or a command that prints it' },
};

interface Layout {
  label: string;
  about: string;
  shown: Name[];
  folded?: Record<string, Name[]>;
}

const OVERRIDES: Name[] = ['scope', 'resource', 'issuer', 'tokenEndpoint'];

const LAYOUTS: Record<Method, Layout> = {
  oauth: {
    label: 'OAuth, when the server asks',
    about: 'Most servers need nothing here. Wirelens registers itself, and you sign in with your browser.',
    shown: [],
    folded: {
      'Use a client that is registered already': [
        'clientId',
        'clientSecret',
        'privateKey',
        'clientMetadataUrl',
        'callbackPort',
      ],
      Overrides: [...OVERRIDES, 'authorizationEndpoint', 'registrationEndpoint', 'signingAlgorithm', 'dpop'],
    },
  },
  bearer: { label: 'Bearer token', about: 'Other kinds of key go in Headers, under Connection.', shown: ['token'] },
  'client-credentials': {
    label: 'Client credentials',
    about: 'The client signs in as itself, with no browser.',
    shown: ['clientId', 'clientSecret', 'privateKey'],
    folded: { Overrides: [...OVERRIDES, 'signingAlgorithm', 'dpop'] },
  },
  enterprise: {
    label: 'Enterprise sign-on (ID-JAG)',
    about: 'You sign in at your identity provider, which vouches for you to the server’s authorization server.',
    shown: ['idpIssuer', 'idpClientId', 'idpClientSecret', 'clientId', 'clientSecret'],
    folded: {
      'Sign in without a browser': ['idToken', 'idTokenCommand'],
      Overrides: [...OVERRIDES, 'idpTokenEndpoint', 'callbackPort', 'privateKey', 'signingAlgorithm', 'dpop'],
    },
  },
  'jwt-bearer': {
    label: 'Workload identity (JWT bearer)',
    about: 'A JWT from your platform is exchanged for an access token.',
    shown: ['clientId', 'idToken', 'idTokenCommand'],
    folded: { Overrides: [...OVERRIDES, 'clientSecret', 'privateKey', 'signingAlgorithm', 'dpop'] },
  },
  none: { label: 'None', about: 'A 401 is shown as it is, and starts no sign-in.', shown: [] },
};

const METHODS = Object.entries(LAYOUTS).map(([id, { label }]) => ({ id: id as Method, label }));

interface Props {
  serverId: string;
  auth: AuthSettings;
  onChange: (auth: AuthSettings) => void;
}

function AuthField({ name, serverId, auth, onChange }: Props & { name: Name }) {
  if (name === 'dpop') {
    return (
      <FieldGroup label="DPoP">
        <Checkbox
          label="Bind tokens to a key, even if the server does not require it"
          checked={auth.dpop === true}
          onChange={(checked) => onChange({ ...auth, dpop: checked || undefined })}
        />
      </FieldGroup>
    );
  }
  if (name === 'callbackPort') {
    return (
      <NumberField
        label="Callback port"
        placeholder="Any"
        note={`http://127.0.0.1:${auth.callbackPort ?? 'PORT'}/callback`}
        value={auth.callbackPort ?? ''}
        onText={(port) => onChange({ ...auth, callbackPort: port ? Number(port) : undefined })}
      />
    );
  }
  const { secret, ...words } = TEXTS[name];
  const text = {
    ...words,
    value: auth[name] ?? '',
    onText: (value: string) => onChange({ ...auth, [name]: value || undefined }),
  };
  return secret ? <SecretField serverId={serverId} {...text} /> : <TextField {...text} />;
}

/** Starts open if it holds a value, so that no setting acts unseen. */
function Folded({ title, inUse, children }: { title: string; inUse: boolean; children: ReactNode }) {
  const [startsOpen] = useState(inUse);
  return (
    <details open={startsOpen} className={styles.folded}>
      <summary>{title}</summary>
      <div>{children}</div>
    </details>
  );
}

export function AuthFields(props: Props) {
  const { auth, onChange } = props;
  const method = auth.method ?? 'oauth';
  const { about, shown, folded = {} } = LAYOUTS[method];
  const fields = (names: Name[]) => names.map((name) => <AuthField key={name} name={name} {...props} />);
  return (
    <>
      <SelectField
        label="Method"
        value={method}
        options={METHODS}
        onChange={(chosen) => onChange({ ...auth, method: chosen })}
      />
      <p className={styles.note}>{about}</p>
      {fields(shown)}
      {Object.entries(folded).map(([title, names]) => (
        <Folded key={method + title} title={title} inUse={names.some((name) => auth[name])}>
          {fields(names)}
        </Folded>
      ))}
    </>
  );
}
