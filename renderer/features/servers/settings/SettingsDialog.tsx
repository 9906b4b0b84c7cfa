import { useState } from 'react';
import { errorMessage } from '#shared/format';
import type { ServerConfig, ServerOptions, Target } from '#shared/servers/config';
import { engine, useWorkspace } from '../../../state/engine';
import { useIsSaved } from '../../../state/library';
import { useEngineQuery } from '../../../state/queries';
import { editServer } from '../../../state/servers';
import { Button, Checkbox, Dialog, Notice, SubmitButton, Tabs, type DialogProps } from '../../../ui';
import { AuthFields } from './AuthFields';
import { completeConfig } from './complete';
import { SelectField, TextField } from './fields';
import { NetworkFields } from './NetworkFields';
import type { SettingsSection } from './open';
import { ClientFields, TimingFields, WatchFields } from './OptionFields';
import styles from './settings.module.css';
import { TargetFields } from './TargetFields';

const SECTIONS = [
  { id: 'connection', label: 'Connection' },
  { id: 'auth', label: 'Sign-in' },
  { id: 'network', label: 'Network' },
  { id: 'protocol', label: 'Protocol' },
  { id: 'timing', label: 'Timing' },
  { id: 'watch', label: 'Watch' },
] as const;

const KINDS = [
  { id: 'stdio', label: 'Command (stdio)' },
  { id: 'url', label: 'URL' },
  { id: 'module', label: 'JavaScript module (in-memory)' },
  { id: 'demo', label: 'Built-in demo' },
] as const;

const STORAGE_WORDS = {
  keychain: 'Secrets are encrypted with a key in the system keychain.',
  file: 'No keychain is in use, so secrets are kept in a file that only you can read.',
  unreachable: 'The system keychain cannot be reached, so secrets cannot be saved.',
};

const BLANK_TARGETS: Record<Target['kind'], Target> = {
  stdio: { kind: 'stdio', command: '', args: [], secretArgs: [], env: [], inheritEnv: false },
  url: { kind: 'url', url: '', transport: 'auto', headers: [], network: {} },
  module: { kind: 'module', file: '', env: [] },
  demo: { kind: 'demo' },
};

export default function SettingsDialog({
  initial,
  first,
  onClose,
}: DialogProps & { initial: ServerConfig; first: SettingsSection }) {
  const [section, setSection] = useState(first);
  const [name, setName] = useState(initial.name);
  const [kind, setKind] = useState(initial.target.kind);
  // One target of each kind, so that a look at another kind loses nothing.
  const [targets, setTargets] = useState({ ...BLANK_TARGETS, [kind]: initial.target });
  const [options, setOptions] = useState(initial.options);
  const [problem, setProblem] = useState<string>();
  const changeOptions = (change: Partial<ServerOptions>) => setOptions({ ...options, ...change });
  const target = targets[kind];
  const changeTarget = (changed: Target) => setTargets({ ...targets, [kind]: changed });
  const sections = SECTIONS.filter(({ id }) => kind === 'url' || (id !== 'auth' && id !== 'network'));

  const isSaved = useIsSaved(initial.id) && !initial.fromRecording;
  const isListed = useWorkspace(({ servers }) => servers.some(({ config }) => config.id === initial.id));
  // A server that is described from scratch is worth keeping. One typed into the box belongs to its session.
  const [keep, setKeep] = useState(initial.name === '');
  const saves = isSaved || keep;
  const storage = useEngineQuery(['secretStorage'], () => engine.secretStorage()).data;

  async function submit(thenConnect: boolean) {
    try {
      const after = completeConfig({ ...initial, name, target, options });
      // Arguments from the command line keep their own `${NAME}`s through a rename.
      if (isListed && target === initial.target) after.variables = initial.variables;
      await editServer({ before: initial, after, keep, connect: thenConnect });
      onClose();
    } catch (error) {
      setProblem(errorMessage(error));
    }
  }

  return (
    <Dialog
      title="Server settings"
      onClose={onClose}
      onSubmit={() => void submit(true)}
      aside={
        !isSaved && (
          <Checkbox className={styles.keep} label="Keep for other sessions" checked={keep} onChange={setKeep} />
        )
      }
      closeLabel="Cancel"
      actions={
        <>
          {saves && !isListed && <Button onClick={() => submit(false)}>Save</Button>}
          <SubmitButton>Save and connect</SubmitButton>
        </>
      }
    >
      <div className={styles.sections}>
        <Tabs label="Sections" tabs={sections} value={section} onChange={setSection} />
      </div>
      {problem && <Notice message={problem} />}
      {section === 'connection' && (
        <>
          <TextField
            label="Name"
            mono={false}
            placeholder="Taken from the command or URL"
            value={name}
            onText={setName}
          />
          <SelectField label="Kind" value={kind} options={KINDS} onChange={setKind} />
          <TargetFields serverId={initial.id} target={target} onChange={changeTarget} />
          {kind !== 'demo' && (
            <p className={styles.note}>
              Any value can use <code>{'${env:NAME}'}</code>, <code>{'${NAME:-default}'}</code> or{' '}
              <code>{'${input:id}'}</code>.
              <br />
              {storage && STORAGE_WORDS[storage]}
            </p>
          )}
        </>
      )}
      {section === 'auth' && target.kind === 'url' && (
        <AuthFields
          serverId={initial.id}
          auth={target.auth ?? {}}
          onChange={(auth) => changeTarget({ ...target, auth })}
        />
      )}
      {section === 'network' && target.kind === 'url' && (
        <NetworkFields
          serverId={initial.id}
          network={target.network}
          onChange={(network) => changeTarget({ ...target, network })}
        />
      )}
      {section === 'protocol' && <ClientFields options={options} onChange={changeOptions} />}
      {section === 'timing' && <TimingFields options={options} onChange={changeOptions} />}
      {section === 'watch' && <WatchFields options={options} onChange={changeOptions} />}
    </Dialog>
  );
}
