import { describeSignOut } from '#shared/api/auth';
import { reportProblem, warn } from '../output';
import { withServer } from '../session';
import { withTargetOptions, type Declare, type TargetOptions } from '../target';

export const declare: Declare = (program) => {
  withTargetOptions(program.command('sign-out'))
    .description("Revoke and forget a server's tokens")
    .argument('[target]')
    .action((word: string | undefined, options: TargetOptions) =>
      withServer(word, { ...options, connects: false }, async (api) => {
        const result = await api.signOut();
        (result.problem ? reportProblem : warn)(describeSignOut(result));
      }),
    );
};
