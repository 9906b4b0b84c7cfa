import { useState } from 'react';
import type { Need, Review } from '#shared/api/servers';
import type { ServerConfig } from '#shared/servers/config';
import { engine } from '../../../state/engine';
import { Button, Notice, SubmitButton, TextInput, toastError, visibleText } from '../../../ui';
import { openSettings } from '../settings/open';
import styles from './library.module.css';

function Lines({ label, lines }: { label: string; lines: string[] }) {
  return (
    <>
      <dt>{label}</dt>
      <dd>
        {lines.map((line, position) => (
          <code key={position}>{visibleText(line)}</code>
        ))}
      </dd>
    </>
  );
}

function ReviewFacts({ review: { target, settings, given }, isUrl }: { review: Review; isUrl: boolean }) {
  return (
    <>
      <Notice tone="warning" title="This server came from a file. Check it before it first connects." />
      <dl className={styles.facts}>
        <Lines label={isUrl ? 'It connects to' : 'It runs, as you'} lines={[target]} />
        {settings.length > 0 && <Lines label="With" lines={settings} />}
        <Lines label="It is given" lines={given.length > 0 ? given : ['None of your own variables or secrets']} />
      </dl>
    </>
  );
}

/** What stands between a server and its connection: a review, values to type, or both. */
export function Asking({ config, review, needs }: { config: ServerConfig; review?: Review; needs: Need[] }) {
  const [typed, setTyped] = useState<Partial<Record<string, string>>>({});
  return (
    <form
      aria-label="Before connecting"
      className={styles.asking}
      onSubmit={(event) => {
        event.preventDefault();
        const answers = Object.fromEntries(
          needs
            .filter(({ key, earlier }) => !earlier || typed[key] !== undefined)
            .map(({ key }) => [key, typed[key] ?? '']),
        );
        engine.proceed(config.id, answers).catch(toastError);
      }}
    >
      {review ? (
        <ReviewFacts review={review} isUrl={config.target.kind === 'url'} />
      ) : (
        <Notice
          tone="accent"
          title={`${config.name} needs ${needs.length === 1 ? 'a value' : 'these values'} to connect.`}
        />
      )}
      {needs.map(({ key, label, description, secret, earlier }, position) => (
        <label key={key} className={styles.need}>
          <code>{label}</code>
          <TextInput
            mono
            autoFocus={position === 0 && !review}
            aria-label={label}
            type={secret ? 'password' : 'text'}
            placeholder={earlier && typed[key] === undefined ? 'As before' : undefined}
            value={typed[key] ?? earlier?.value ?? ''}
            onText={(text) => setTyped({ ...typed, [key]: text })}
          />
          <small>{description}</small>
        </label>
      ))}
      <div className={styles.answer}>
        <SubmitButton>{review ? 'Trust and connect' : 'Continue'}</SubmitButton>
        <Button onClick={() => openSettings(config)}>Edit settings</Button>
        <Button onClick={() => engine.disconnect(config.id)}>Cancel</Button>
      </div>
    </form>
  );
}
