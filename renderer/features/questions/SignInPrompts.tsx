import { ExternalLink, KeyRound } from 'lucide-react';
import { useEffect } from 'react';
import type { AuthPrompt } from '#shared/api/auth';
import type { ServerConfig } from '#shared/servers/config';
import { engine, useWorkspace } from '../../state/engine';
import { host } from '../../state/host';
import { showTabArea } from '../../state/tabs';
import { CopyButton } from '../../state/views/CopyButton';
import { Button, Notice, visibleText } from '../../ui';
import { signInPrompts } from './commands';
import styles from './sign-in.module.css';

function Prompt({ config: { id, name }, prompt }: { config: ServerConfig; prompt: AuthPrompt }) {
  if (prompt.kind === 'consent') {
    const answer = (allow: boolean) => engine.answerAuthConsent(id, allow);
    return (
      <Notice tone="warning" className={styles.prompt}>
        <div className={styles.ask}>
          <p>
            <strong>{name} points to a private address.</strong> Allow it only if you expect this public server to sign
            you in at <code>{visibleText(prompt.host)}</code>.
            <code className={styles.url} title={prompt.url}>
              {visibleText(prompt.url)}
            </code>
          </p>
          <Button size="small" onClick={() => answer(true)}>
            Allow
          </Button>
          <Button size="small" variant="primary" onClick={() => answer(false)}>
            Refuse
          </Button>
        </div>
      </Notice>
    );
  }
  return (
    <Notice tone="accent" icon={KeyRound} className={styles.prompt}>
      <div className={styles.ask}>
        <p>
          <strong>{name} needs you to sign in</strong> at <code>{new URL(prompt.url).host}</code>
        </p>
        <Button
          size="small"
          variant="primary"
          icon={ExternalLink}
          title={prompt.url}
          onClick={() => host.openUrl(prompt.url)}
        >
          Sign in with the browser
        </Button>
        {/* It is made for a browser, where a mask in place of the client ID or resource would break it. */}
        <CopyButton label="Copy the sign-in URL" text={prompt.url} whole />
        <Button size="small" onClick={() => engine.cancelAuth(id)}>
          Cancel sign-in
        </Button>
      </div>
    </Notice>
  );
}

/** Stands above whatever is open, since any request can start a sign-in. */
export function SignInPrompts() {
  const servers = useWorkspace((workspace) => workspace.servers);
  const asking = servers.some(({ auth }) => auth?.prompt);
  useEffect(() => {
    if (asking) showTabArea();
  }, [asking]);
  if (!asking) return null;
  return (
    <section ref={signInPrompts} aria-label="Sign-in prompt" data-pane tabIndex={-1} className={styles.prompts}>
      {servers.map(
        ({ config, auth }) => auth?.prompt && <Prompt key={config.id} config={config} prompt={auth.prompt} />,
      )}
    </section>
  );
}
