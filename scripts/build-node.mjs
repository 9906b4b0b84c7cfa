import { createBuilder } from 'vite';

/** Builds dist/node. Tests start the command line and the workers from there. */
export default async function buildNode() {
  const builder = await createBuilder({ mode: 'node', logLevel: 'warn' });
  await builder.buildApp();
}
