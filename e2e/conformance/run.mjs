// Runs the client scenarios of the official suite. Arguments narrow the run to scenarios whose names contain one.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { modernNode } from '../../scripts/modern-node.mjs';
import { KNOWN_GAPS } from './known-gaps.mjs';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const SUITE = join(ROOT, 'node_modules/@modelcontextprotocol/conformance');
const REVISIONS = ['2026-07-28', '2025-11-25'];
/** These measure the client's timing, so nothing runs beside them. */
const TIMED = ['sse-retry'];

const node = modernNode();
const env = {
  ...process.env,
  NO_COLOR: '1',
  NO_PROXY: '*',
  no_proxy: '*',
  NODE_OPTIONS: `--import=${new URL('loopback.mjs', import.meta.url).href}`,
  NODE_COMPILE_CACHE: join(ROOT, '.cache/compiled'),
};
const adapter = `"${process.execPath}" dist/conformance/adapter.mjs`;

const suite = (...args) =>
  new Promise((resolve) => {
    execFile(node, [join(SUITE, 'dist/index.js'), ...args], { cwd: ROOT, env }, (error, stdout, stderr) =>
      resolve({ ok: !error, stdout, stderr }),
    );
  });

const listed = (text) => Array.from(text.matchAll(/^ {2}- (\S+)/gm), ([, name]) => name);

function requiredFor(revision) {
  const file = readFileSync(join(SUITE, `requirements/${revision}.yaml`), 'utf8');
  return listed(/^client:\n(?: .*\n)+/m.exec(file)[0]);
}

async function run({ scenario, revision }) {
  const under = revision ? ['--spec-version', revision, '--force'] : [];
  const { ok, stdout, stderr } = await suite(
    'client',
    '--command',
    adapter,
    '--scenario',
    scenario,
    '--verbose',
    ...under,
  );
  // The suite also passes a scenario whose own checks were all skipped.
  const passed = ok && JSON.parse(stdout).some(({ id, status }) => status === 'SUCCESS' && !id.startsWith('wire-'));
  const gap = KNOWN_GAPS.find(({ scenarios }) => scenarios.includes(scenario));
  const name = revision ? `${scenario} (${revision})` : scenario;
  if (passed) console.log(`pass  ${name}${gap ? ': take it off the known gaps' : ''}`);
  else console.log(gap ? `left  ${name}: ${gap.reason}` : `FAIL  ${name}\n${stderr.replace(/^/gm, '      ')}`);
  if (passed === Boolean(gap)) process.exitCode = 1;
  return { scenario, revision, passed };
}

async function runAll(runs, atOnce) {
  const results = [];
  const queue = runs.values();
  const work = async () => {
    for (const next of queue) results.push(await run(next));
  };
  await Promise.all(Array.from({ length: atOnce }, work));
  return results;
}

const words = process.argv.slice(2);
const listing = await suite('list', '--client');
const scenarios = listed(listing.stdout).filter((name) => !words.length || words.some((word) => name.includes(word)));
if (scenarios.length === 0) throw new Error(`The suite lists no such scenario.\n${listing.stderr}`);

const runs = scenarios.flatMap((scenario) => {
  const revisions = REVISIONS.filter((revision) => requiredFor(revision).includes(scenario));
  return revisions.length > 0 ? revisions.map((revision) => ({ scenario, revision })) : [{ scenario }];
});
const timed = runs.filter(({ scenario }) => TIMED.includes(scenario));
const untimed = runs.filter((each) => !timed.includes(each));
const results = [...(await runAll(untimed, availableParallelism() + 1)), ...(await runAll(timed, 1))];

console.log();
for (const revision of REVISIONS) {
  const under = results.filter((result) => result.revision === revision);
  console.log(`${under.filter(({ passed }) => passed).length} of ${under.length} required for ${revision}`);
}
const failed = new Set(results.filter(({ passed }) => !passed).map(({ scenario }) => scenario));
console.log(`${scenarios.length - failed.size} of ${scenarios.length} scenarios passed`);
