import { KeyRound } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { AskedSecret } from '#shared/api/replay';
import { Notice, TextInput } from '../../ui';
import styles from './replay.module.css';

interface Props {
  asked: AskedSecret[];
  /** Whether the replay is held up for them. After a run they stay, so that a mistyped one can be retyped. */
  waiting: boolean;
  values: ReadonlyMap<string, string>;
  onChange: (name: string, value: string) => void;
}

export function SecretFields({ asked, waiting, values, onChange }: Props) {
  const fields = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (waiting) [...(fields.current?.querySelectorAll('input') ?? [])].find(({ value }) => !value)?.focus();
  }, [waiting]);
  const title = `The fixture needs ${asked.length === 1 ? 'a secret' : `${asked.length} secrets`}`;
  return (
    <Notice tone={waiting ? 'accent' : 'neutral'} icon={KeyRound} title={waiting ? title : 'Secrets for this replay'}>
      <div ref={fields} className={styles.secrets}>
        {asked.map(({ name, index }) => (
          <label key={name}>
            <code>{name}</code>
            <TextInput
              mono
              type="password"
              aria-label={name}
              placeholder={`Sent in exchange ${index + 1}`}
              value={values.get(name) ?? ''}
              onText={(text) => onChange(name, text)}
            />
          </label>
        ))}
      </div>
      {waiting && <p>Nothing has been sent. Type each value, then choose Replay. None is written to disk.</p>}
    </Notice>
  );
}
