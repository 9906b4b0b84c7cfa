// The client that the suite starts: the window's API on the real engine, with a stand-in for the person.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { newServer } from '#shared/servers/target';
import { SessionStore } from '../../electron/engine/storage/sessions/store';
import { Service } from '../../electron/engine/service/service';
import { apiOf } from '../support/api';
import { Person } from './person';
import { settingsFor, stepsFor } from './scenarios';

const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? '';
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const home = mkdtempSync(join(tmpdir(), 'wirelens-conformance-'));
Object.assign(process.env, { WIRELENS_HOME: home, WIRELENS_SECRETS: 'file' });

let person: Person | undefined;
const service = new Service(SessionStore.create(), () => setImmediate(() => person?.react()));
const api = apiOf(service);
try {
  const config = newServer({ kind: 'url', url: process.argv[2] ?? '', auth: settingsFor(scenario, context) });
  person = new Person(api, () => service.latest.state(), config.id);
  await person.connect(config);
  await stepsFor(scenario)(person, context);
} finally {
  await service.close();
  rmSync(home, { recursive: true, force: true });
}
