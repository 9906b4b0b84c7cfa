// npm runs this before it packs the checkout or installs it from Git, and both need a build. It also runs it after
// installing the checkout's own dependencies, which does not.
import { existsSync, realpathSync } from 'node:fs';

const {
  INIT_CWD = '',
  npm_command: command,
  npm_config_global: global,
  npm_config_ignore_scripts: ignored,
} = process.env;
const startedHere = existsSync(INIT_CWD) && realpathSync(INIT_CWD) === realpathSync('.');
const onlyInstalls = ['ci', 'install'].includes(command) && startedHere && !global;

// npm 10 runs this script in spite of --ignore-scripts.
if (!onlyInstalls && !ignored) {
  const { createBuilder } = await import('vite');
  await (await createBuilder({ logLevel: 'warn' })).buildApp();
}
