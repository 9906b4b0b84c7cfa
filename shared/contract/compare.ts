import { clip, formatCount, plural } from '../format';
import { pairByMasks } from '../fixtures/masked';
import { hasMask } from '../secrets/masks';
import type { Work } from '../work';
import { canonicalText } from './canonical';
import { memberOf, parseTree, printTree, stringOf, type JsonNode } from '../json/tree';
import { revised, SEVERITIES, transition, UNDECIDED, type Change, type Effect, type Severity } from './difference';
import { isLiteral, membersOf } from './document';
import type { Contract } from './file';
import { maskedAlike } from './masks';
import { schemaDifferences } from './schema-diff';

type Report = (severity: Severity, sentence: string) => void;
type Member = JsonNode | undefined;

const SIDES = {
  input: { title: 'Input', breaks: 'narrows' },
  output: { title: 'Output', breaks: 'widens' },
} as const;

/** The value of each hint that promises something. Without the hint, the specification assumes the opposite. */
const PROMISES = new Map([
  ['readOnlyHint', true],
  ['idempotentHint', true],
  ['destructiveHint', false],
  ['openWorldHint', false],
]);

/** Keywords that one dialect acts on and another ignores. */
const DIALECT_BOUND =
  /"(?:prefixItems|additionalItems|dependen(?:cies|t[RS]\w+)|unevaluated\w+|m..Contains)":|"items":\[/;

const same = (a: Member, b: Member): boolean => (a && b ? canonicalText(a) === canonicalText(b) : a === b);

function differingMembers(before: Member, after: Member): [key: string, old: Member, now: Member][] {
  const [old, now] = [membersOf(before), membersOf(after)];
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((key) => !same(old.get(key), now.get(key)))
    .map((key) => [key, old.get(key), now.get(key)]);
}

function compareSchemas(side: keyof typeof SIDES, before: Member, after: Member, report: Report): void {
  const { title, breaks } = SIDES[side];
  const severityOf = (effect: Effect): Severity =>
    effect === 'cosmetic' ? effect : effect === breaks || effect === 'shifts' ? 'breaking' : 'compatible';
  if (!before || !after) {
    return report(severityOf(after ? 'narrows' : 'widens'), `The tool ${revised(`${side} schema`, before, after)}.`);
  }
  const differences = schemaDifferences(before, after);
  if (
    !same(memberOf(before, '$schema'), memberOf(after, '$schema')) &&
    DIALECT_BOUND.test(printTree(before) + printTree(after))
  ) {
    report('breaking', `The ${side} schema is in another dialect, ${UNDECIDED}.`);
  } else if (differences.length === 0) {
    report('cosmetic', `The ${side} schema is written differently, and allows the same values.`);
  }
  for (const { path, effect, predicate } of differences) {
    report(severityOf(effect), `${path ? `${title} "${clip(path, 200)}"` : `The ${side}`} ${predicate}.`);
  }
}

function compareHints(before: Member, after: Member, report: Report): void {
  for (const [key, old, now] of differingMembers(before, after)) {
    const promise = PROMISES.get(key);
    const [held, holds] = [old, now].map((value) => promise !== undefined && isLiteral(value, promise));
    const sentence = `The tool ${transition(`annotation ${key}`, old && printTree(old), now && printTree(now))}.`;
    report(held === holds ? 'cosmetic' : held ? 'breaking' : 'compatible', sentence);
  }
}

function compareExecution(before: Member, after: Member, report: Report): void {
  for (const [key, old, now] of differingMembers(before, after)) {
    const [from, to] = [old, now].map((value) => stringOf(value) ?? 'forbidden');
    if (key !== 'taskSupport') report('breaking', `The tool ${revised(`execution.${key}`, old, now)}, ${UNDECIDED}.`);
    else if (from !== to)
      report(to === 'optional' ? 'compatible' : 'breaking', `The tool ${transition(key, from, to)}.`);
  }
}

function compareTool(before: JsonNode, after: JsonNode, report: Report): void {
  for (const [key, old, now] of differingMembers(before, after)) {
    if (key === 'inputSchema') compareSchemas('input', old, now, report);
    else if (key === 'outputSchema') compareSchemas('output', old, now, report);
    else if (key === 'annotations') compareHints(old, now, report);
    else if (key === 'execution') compareExecution(old, now, report);
    else if (['title', 'description', 'icons'].includes(key)) report('cosmetic', `The tool ${revised(key, old, now)}.`);
    else report('breaking', `The tool ${revised(clip(key, 80), old, now)}, ${UNDECIDED}.`);
  }
}

/** Every change from one contract to the next, the breaking ones first. */
export function* comparing(earlier: Contract, after: Contract): Work<Change[]> {
  const renamed = pairByMasks([...earlier.keys()], [...after.keys()]);
  const before = new Map(Array.from(earlier, ([name, definition]) => [renamed.get(name) ?? name, definition]));
  const changes: Change[] = [];
  const tools = [...new Set([...before.keys(), ...after.keys()])].sort();
  for (const [position, tool] of tools.entries()) {
    const [old, now] = [before.get(tool), after.get(tool)];
    if (old === now) continue;
    yield position / tools.length;
    const said = new Set<string>();
    const report: Report = (severity, sentence) => {
      if (!said.has(severity + sentence)) changes.push({ tool, severity, sentence });
      said.add(severity + sentence);
    };
    if (old === undefined) report('compatible', 'The tool was added.');
    else if (now === undefined) report('breaking', 'The tool was removed.');
    else {
      const parsed = [parseTree(old), parseTree(now)] as const;
      const trees = hasMask(old) || hasMask(now) ? maskedAlike(...parsed) : parsed;
      compareTool(...trees, report);
      if (said.size === 0 && !same(...trees))
        report('cosmetic', 'The tool is written differently, and means the same.');
    }
  }
  return SEVERITIES.flatMap((severity) => changes.filter((change) => change.severity === severity));
}

export function summarize(changes: Change[]): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const { length } = changes.filter((change) => change.severity === severity);
    return length > 0 ? `${formatCount(length)} ${severity}` : [];
  });
  return `${plural(changes.length, 'change')}: ${counts.join(', ')}.`;
}
