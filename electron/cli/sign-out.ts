import { describeSignOut } from '#shared/api/auth';
import { Authorizer } from '../engine/client/auth/authorizer';
import { reportProblem, warn } from './output';
import { readyServer } from './ready-server';
import { openTaping } from './taping';
import type { TargetArguments } from './target';

export async function run(args: TargetArguments): Promise<void> {
  const server = await readyServer(args);
  const { target, options } = server.config;
  if (target.kind !== 'url') throw new Error('Only a server at a URL has a sign-in.');
  const { newRecorder, close } = await openTaping(server);
  try {
    const result = await new Authorizer({ recorder: newRecorder(), target, options, holding: (work) => work }).signOut();
    (result.problem ? reportProblem : warn)(describeSignOut(result));
  } finally {
    close();
  }
}
