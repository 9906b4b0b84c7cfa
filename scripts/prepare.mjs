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
  if (!existsSync('node_modules/vite')) {
    // npm leaves out a Git dependency's own dependencies when it installs globally.
    console.error(
      'Wirelens has no build tools here. In a checkout, run "npm ci" and "npm pack", and install the tarball.',
    );
    process.exit(1);
  }
  const { createBuilder } = await import('vite');
  await (await createBuilder({ logLevel: 'warn' })).buildApp();
}
