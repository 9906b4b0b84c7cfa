// A `~` at the start of a path stands for the home folder. No shell runs, so Wirelens fills it in.
import { withHome } from './command-line';
import type { ServerConfig, Target } from './config';

export const pathAtHome = (path: string, home: string): string => path.replace(/^~(?=$|[/\\])/, () => home);

function atHome<Group extends object>(group: Group, home: string, ...paths: (keyof Group)[]): Group {
  const filled = paths.flatMap((key) => (typeof group[key] === 'string' ? [[key, pathAtHome(group[key], home)]] : []));
  return { ...group, ...(Object.fromEntries(filled) as Partial<Group>) };
}

function targetAtHome(target: Target, home: string): Target {
  if (target.kind === 'demo') return target;
  if (target.kind === 'module') return atHome(target, home, 'file');
  if (target.kind === 'url')
    return {
      ...target,
      network: atHome(target.network, home, 'caFile', 'certFile', 'keyFile'),
      ...(target.auth && { auth: atHome(target.auth, home, 'privateKey') }),
    };
  const args = target.args.map((word, at) => (target.quotedArgs?.includes(at) ? word : withHome(word, home)));
  return { ...atHome(target, home, 'command', 'cwd', 'envFile'), args };
}

/** Puts `home` for the `~` in every setting that is a path, and in each argument where a shell would. */
export const serverAtHome = ({ target, options, ...config }: ServerConfig, home: string): ServerConfig => ({
  ...atHome(config, home, 'workspaceFolder'),
  target: targetAtHome(target, home),
  options: { ...options, watchPaths: options.watchPaths.map((path) => pathAtHome(path, home)) },
});
