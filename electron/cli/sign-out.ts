import { plural } from '#shared/format';
import { Authorizer } from '../engine/auth/authorizer';
import { forgetAllGrants } from '../engine/auth/grant';
import { reportProblem, warn } from './output';
import { readyServer } from './ready-server';
import { openTaping } from './taping';
import type { TargetArguments } from './target';

export async function run(args: TargetArguments): Promise<void> {
  const server = await readyServer(args);
  const { target, options } = server.config;
  if (target.kind !== 'url') throw new Error('Only a server at a URL has a sign-in.');
  const { newTape, close } = await openTaping(server);
  try {
    const auth = new Authorizer({
      tape: newTape(),
      target,
      options,
      holding: (work) => work,
    });
    await auth.start(new URL(target.url));
    const signedIn = auth.state?.grant !== undefined;
    await auth.signOut();
    const others = await forgetAllGrants(new URL(target.url));
    if (others > 0)
      warn(`Forgot ${plural(others, 'token')} from other sign-in options. Only those options could have revoked them.`);
    else if (!signedIn) warn('No token is stored for this server.');
    const last = auth.state?.steps.at(-1);
    if (last?.state === 'failed') reportProblem(`The tokens are forgotten, but could not be revoked. ${last.reason}`);
    else if (last?.title.startsWith('Revoke')) warn(`The tokens are forgotten. ${last.reason}`);
  } finally {
    close();
  }
}
