// Writes docs/rules.md from the list of rules, or to the path that is given.
import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { runnerImport } from 'vite';

const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const load = async (name) => (await runnerImport(fromRoot(`shared/rules/${name}.ts`), { logLevel: 'error' })).module;
const { SECTIONS } = await load('index');
const { LEVEL_NAMES, specificationUrl } = await load('rule');

const INTRODUCTION = `# Rules

<!-- Generated from shared/rules by \`npm run docs:rules\`. -->

Wirelens judges what a server sends by the revision in use, in live, reopened and tapped sessions alike. A finding marks
its row, and the row's details explain it. The count in the status bar opens all findings by rule, where a rule can be
muted for one server. The filters are \`is:finding\` and \`rule:ID\`, and \`wirelens log --json\` gives each row its \`rules\`.

MUST and SHOULD are the specification's words. What it describes without either, such as the error for an unknown tool,
counts as a SHOULD. A note breaks no rule, but clients will differ over it.

A false alarm is worse than a miss, so a server is not blamed for a client's broken message, a stream that was cut off,
a masked value in a file, or what refers to the time before a session was joined. The two notes on JSON text are looked
for in the first megabyte of a message, and not after the first 1,000 notifications of a connection.`;

const escaped = (text) => text.replace(/[\\*_<[]/g, '\\$&');

function revisionsOf({ from, until }) {
  if (from && until) return from === until ? from : `${from} to ${until}`;
  return from ? `from ${from}` : until ? `up to ${until}` : 'all revisions';
}

function entryFor(rule) {
  const { id, title, level, earlier, why, fix } = rule;
  const formerly = earlier ? ` (${LEVEL_NAMES[earlier.level]} before ${earlier.before})` : '';
  return `### ${id}

**${escaped(title)}.** ${LEVEL_NAMES[level]}${formerly}, ${revisionsOf(rule)}. [Specification](${specificationUrl(rule)})

${escaped(why)} ${escaped(fix)}`;
}

const sections = Object.entries(SECTIONS).flatMap(([heading, rules]) => [`## ${heading}`, ...rules.map(entryFor)]);
const filepath = fromRoot('docs/rules.md');
const text = await format([INTRODUCTION, ...sections].join('\n\n'), { ...(await resolveConfig(filepath)), filepath });
await writeFile(process.argv[2] ?? filepath, text);
