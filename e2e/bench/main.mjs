// Measures the chosen rows, and prints their tables.
import { existsSync, writeFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { Measurer } from './measure.mjs';
import { chooseRows, readOptions, USAGE } from './options.mjs';
import { installPeer, PEER_VERSION, peerLauncher } from './peer.mjs';
import { CLI } from './programs.mjs';
import { judge, setting, tableText } from './report.mjs';
import { Scope } from './scope.mjs';
import { ensureBrowser } from './support.mjs';
import { TABLES } from './tables.mjs';
import { wideTables } from './wide-tables.mjs';

const BROWSER_FLAGS = ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];

async function bench(scope) {
  const options = readOptions();
  if (options.help) return console.log(USAGE);
  const chosen = chooseRows(options.wide ? wideTables(options.huge) : TABLES, options.only);
  const allRows = chosen.flatMap(({ rows }) => rows);
  if (options.list) return console.log(allRows.map(([name, work]) => `${name.padEnd(22)}${work}`).join('\n'));
  if (!existsSync(CLI)) throw new Error('Run "npm run build" first.');

  const probesOf = ([, , , ...sides]) =>
    sides
      .map(([probe]) => probe)
      .filter(({ needsPeer, slow }) => !(needsPeer && options['no-peer']) && !(slow && options.quick));
  const peer = allRows.flatMap(probesOf).some(({ needsPeer }) => needsPeer)
    ? peerLauncher(options.peer ?? installPeer(scope.folder))
    : undefined;
  const browser = await chromium.launch({
    executablePath: ensureBrowser(),
    args: BROWSER_FLAGS,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
  scope.defer(() => browser.close());
  const measurer = new Measurer(scope, { browser, peer });
  const report = { setting: setting({ browser, peerVersion: peer && PEER_VERSION, runs: options.runs }), tables: [] };
  console.log(report.setting);

  for (const table of chosen) {
    const rows = [];
    for (const row of table.rows) {
      const [name, work, target, ours, other] = row;
      console.error(`Measuring ${name}…`);
      await measurer.measure(probesOf(row), options.runs);
      rows.push(judge({ name, work, target, ours: measurer.figure(ours), other: other && measurer.figure(other) }));
    }
    report.tables.push({ ...table, rows });
    console.log(`\n${tableText({ ...table, rows })}`);
    if (rows.some(({ ours, other }) => ours.error || (other?.error && !other.timedOut))) process.exitCode = 1;
  }
  if (options.json) writeFileSync(options.json, `${JSON.stringify(report, undefined, 2)}\n`);
}

const scope = new Scope();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => void scope.end().finally(() => process.exit(130)));
process.on('uncaughtException', (error) => {
  console.error(error);
  void scope.end().finally(() => process.exit(2));
});
try {
  await bench(scope);
} catch (error) {
  console.error(`bench: ${error.message}`);
  process.exitCode = 2;
} finally {
  await scope.end();
}
