// Checks that imports between folders point one way. Imports of types count too. docs/architecture.md has the reasons.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseSync } from 'oxc-parser';

/** By folder, its layers from the top down. A layer imports only from those below it. */
const LAYERS = {
  '.': [['electron', 'renderer'], ['shared']],
  electron: [['cli'], ['desktop', 'web'], ['launch'], ['engine']],
  'electron/engine': [
    ['service'],
    ['features'],
    ['client'],
    ['net'],
    ['storage'],
    ['model'],
    ['recording', 'demo'],
    ['system'],
  ],
  renderer: [['main.tsx'], ['shell'], ['features'], ['state'], ['ui']],
};

/** Folders whose children know nothing of each other. */
const SEPARATE = ['electron/engine/features', 'renderer/features'];

/** All that a folder shows to the outside. */
const DOORS = { 'electron/engine': ['service', 'system', 'demo'] };

function importsOf(path, text) {
  const { staticImports, staticExports, dynamicImports } = parseSync(path, text).module;
  return [
    ...staticImports.map(({ moduleRequest }) => moduleRequest.value),
    ...staticExports.flatMap(({ entries }) => entries.flatMap(({ moduleRequest }) => moduleRequest?.value ?? [])),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => text.slice(start + 1, end - 1)),
  ];
}

function resolve(from, specifier, files) {
  if (!/^(?:\.|#shared\/)/.test(specifier)) return undefined;
  const base = specifier.startsWith('#') ? specifier.slice(1) : posix.join(posix.dirname(from), specifier);
  return ['', '.ts', '.tsx', '/index.ts'].map((end) => base + end).find((path) => files.has(path));
}

/** The deepest folder that holds both files, and the two children of it that they lie in. */
function parting(from, to) {
  const [a, b] = [from.split('/'), to.split('/')];
  const depth = a.findIndex((name, at) => name !== b[at]);
  return { folder: a.slice(0, depth).join('/') || '.', source: a[depth], target: b[depth] };
}

function breach(from, to) {
  const { folder, source, target } = parting(from, to);
  if (SEPARATE.includes(folder)) return `the children of ${folder}/ do not import each other`;
  const [above, below] = [source, target].map((name) => LAYERS[folder]?.findIndex((layer) => layer.includes(name)));
  if (above === -1 || below === -1) return `${above === -1 ? source : target} is not a layer of ${folder}/`;
  if (above >= below) return `${source} is not above ${target}`;
  for (const [inside, doors] of Object.entries(DOORS)) {
    const enters = to.startsWith(`${inside}/`) && !from.startsWith(`${inside}/`);
    if (enters && !doors.some((door) => to.startsWith(`${inside}/${door}/`)))
      return `${inside}/ is reached only through ${doors.join(', ')}`;
  }
  return undefined;
}

/** The shortest way from `start` back to itself. */
function cycleThrough(start, edges) {
  const ways = new Map([[start, []]]);
  for (const [node, way] of ways) {
    for (const [next, example] of edges.get(node) ?? []) {
      if (next === start) return [...way, example];
      if (!ways.has(next)) ways.set(next, [...way, example]);
    }
  }
  return undefined;
}

/** `files` has the text of each source file by its path. */
export function layerProblems(files) {
  const problems = [];
  const edges = new Map();
  for (const [from, text] of files) {
    for (const specifier of /\.tsx?$/.test(from) ? importsOf(from, text) : []) {
      const to = resolve(from, specifier, files);
      if (!to || to === from) continue;
      const reason = breach(from, to);
      if (reason) problems.push(`${from} imports ${to}, but ${reason}.`);
      const { folder, source, target } = parting(from, to);
      const [a, b] = [source, target].map((name) => posix.join(folder, name));
      if (!reason) edges.set(a, (edges.get(a) ?? new Map()).set(b, `${from} imports ${to}`));
    }
  }
  for (const node of edges.keys()) {
    const cycle = files.has(node) ? undefined : cycleThrough(node, edges);
    if (cycle) problems.push(`${node}/ is in a cycle: ${cycle.join(', and ')}.`);
  }
  return problems;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const paths = LAYERS['.']
    .flat()
    .flatMap((root) => readdirSync(root, { recursive: true }).map((path) => `${root}/${path.replaceAll('\\', '/')}`))
    .filter((path) => /\.(?:tsx?|css)$/.test(path) && !/\.test\.tsx?$/.test(path));
  const problems = layerProblems(new Map(paths.map((path) => [path, readFileSync(path, 'utf8')])));
  for (const problem of problems) console.error(problem);
  process.exitCode = problems.length > 0 ? 1 : 0;
}
