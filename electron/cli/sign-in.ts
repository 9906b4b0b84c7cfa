import type { AuthPrompt } from '#shared/api/auth';
import { Authorizer, type Attendant } from '../engine/client/auth/authorizer';
import type { AuthOptions } from './auth-options';
import { warn } from './output';
import { agrees, hasTerminal } from './terminal';

/** With nobody there, there is no attendant, and a sign-in that needs a person fails at once. */
function terminalAttendant({ signIn = hasTerminal() ? 'open' : 'never' }: AuthOptions): Attendant | undefined {
  if (signIn === 'never') return undefined;
  let shown: AuthPrompt | undefined;
  return (auth) => {
    const prompt = auth.state?.prompt;
    if (!prompt || prompt === shown) return;
    shown = prompt;
    if (prompt.kind === 'consent') {
      const question = `A public server asks for a request to the private address ${prompt.url}. Allow ${prompt.host}?`;
      void Promise.resolve(hasTerminal() && agrees(question)).then((allow) => auth.answerConsent(allow));
      return;
    }
    warn(`Sign in at ${prompt.url}`);
    if (signIn === 'print') return;
    import('open')
      .then(({ default: open }) => open(prompt.url))
      .catch(() => warn('No browser could be opened. Open that URL yourself.'));
  };
}

export function attendInTerminal(options: AuthOptions): void {
  Authorizer.defaultAttendant = terminalAttendant(options);
}
