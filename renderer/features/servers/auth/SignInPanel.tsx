import { CircleCheck, CircleDashed, CircleX, LogOut, RefreshCw } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { AuthGrant, AuthStep } from '#shared/api/auth';
import type { ServerState } from '#shared/api/servers';
import { clip, plural } from '#shared/format';
import { prettyJson } from '#shared/json/layout';
import { buttonFor } from '../../../state/command';
import { revealRow } from '../../../state/log/view';
import { Badge, QuietButton, visibleText } from '../../../ui';
import { openSettings } from '../settings/open';
import styles from './auth.module.css';
import { forgetCommand, refreshCommand } from './commands';

const SHOWN_CHARS = 10_000;
const SHOWN_SCOPES = 30;

function Token({ grant: { issuer, resource, clientId, tokenType, claims } }: { grant: AuthGrant }) {
  const facts = { Issuer: issuer, Resource: resource, 'Client ID': clientId, Type: tokenType };
  return (
    <dl aria-label="Token" className={styles.token}>
      {Object.entries(facts).map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            <code>{visibleText(clip(value, SHOWN_CHARS))}</code>
          </dd>
        </div>
      ))}
      <div>
        <dt title="Decoded only. The signature is not checked.">Claims</dt>
        <dd>
          {claims ? <pre tabIndex={0}>{prettyJson(claims, SHOWN_CHARS)}</pre> : 'None to show: the token is not a JWT.'}
        </dd>
      </div>
    </dl>
  );
}

const ICONS = { running: CircleDashed, done: CircleCheck, failed: CircleX };

const Steps = ({ steps }: { steps: AuthStep[] }) => (
  <ol aria-label="Steps" className={styles.steps}>
    {steps.map(({ title, state, reason, hint, rows }, index) => {
      const Icon = ICONS[state];
      return (
        <li key={index} data-state={state}>
          <Icon role="img" aria-hidden={false} aria-label={state} />
          <p>
            <b>{title}</b> {reason && <span>{visibleText(reason)}</span>}
            {hint && <small>{hint}</small>}
          </p>
          <div>
            {rows.map((row) => (
              <button
                key={row}
                type="button"
                aria-label={`Show row ${row} in the log`}
                title="Show in the log"
                onClick={() => revealRow(row)}
              >
                #{row}
              </button>
            ))}
          </div>
        </li>
      );
    })}
  </ol>
);

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const relative = new Intl.RelativeTimeFormat('en');

function inWords(seconds: number): string {
  const [unit, size] = UNITS.find(([, length]) => Math.abs(seconds) >= 2 * length) ?? ['second', 1];
  return relative.format(Math.round(seconds / size), unit);
}

function Expiry({ grant: { expiresAt, refreshable } }: { grant: AuthGrant }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  if (expiresAt === undefined) return <span>no expiry given</span>;
  const seconds = (expiresAt - now) / 1000;
  return (
    <span title={new Date(expiresAt).toLocaleString()}>
      {seconds > 0 ? 'expires' : 'expired'} {inWords(seconds)}
      {seconds <= 0 && (refreshable ? ', and renews at the next request' : ', so the next request asks you again')}
    </span>
  );
}

/** For the selected server. It folds to one line once all is well. */
export function SignInPanel({ server: { config, auth } }: { server: ServerState }) {
  if (!auth || (!auth.grant && auth.steps.length === 0)) return null;
  const { steps, grant, prompt } = auth;
  const failed = steps.some(({ state }) => state === 'failed');
  const running = prompt !== undefined || steps.some(({ state }) => state === 'running');
  const scopes = grant?.scopes ?? [];
  return (
    <section aria-label="Sign-in" className={styles.panel}>
      <details open={failed || !grant || prompt !== undefined}>
        <summary>
          <h3>{grant ? 'Signed in' : running ? 'Signing in…' : failed ? 'Sign-in failed' : 'Signed out'}</h3>
          {grant && <Expiry grant={grant} />}
          {!grant && !running && <span>The next request that needs a token starts a sign-in.</span>}
          {scopes.slice(0, SHOWN_SCOPES).map((scope, index) => (
            <Badge key={index} title="A granted scope">
              {visibleText(clip(scope, 80))}
            </Badge>
          ))}
          {scopes.length > SHOWN_SCOPES && <span>and {plural(scopes.length - SHOWN_SCOPES, 'other scope')}</span>}
        </summary>
        <div className={styles.columns}>
          {steps.length > 0 && <Steps steps={steps} />}
          {grant && <Token grant={grant} />}
        </div>
      </details>
      <div className={styles.actions}>
        {grant?.refreshable && (
          <QuietButton icon={RefreshCw} {...buttonFor(refreshCommand)}>
            Refresh now
          </QuietButton>
        )}
        {grant ? (
          <QuietButton icon={LogOut} {...buttonFor(forgetCommand)}>
            Forget
          </QuietButton>
        ) : (
          <QuietButton onClick={() => openSettings(config, 'auth')}>Sign-in settings</QuietButton>
        )}
      </div>
    </section>
  );
}
