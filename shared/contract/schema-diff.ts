// Finds how the values that one schema allows differ from those of another. When in doubt it reports more, never less.
import { quote } from '../json/edit';
import type { JsonNode } from '../json/tree';
import { alternativesOf } from './alternatives';
import { annotationsOf, compareAnnotations } from './annotations';
import { compareConstraints } from './constraints';
import { effectOf, listed, UNDECIDED, type SchemaDifference, type Effect, type Note } from './difference';
import { areCopies, SchemaDocument, TooComplexError } from './document';
import {
  fieldNames,
  fieldSchemas,
  itemSchemas,
  requiredOf,
  typedSchemasOf,
  tagsOf,
  tupleLength,
  TYPES,
  type TypedSchema,
} from './typed-schema';

const MAX_DEPTH = 200;
/** A change in a shared definition is reported at this many of the places that use it. */
const MAX_VISITS = 5;

const fieldPath = (path: string, name: string): string =>
  /^[^.[\]\n*]+$/.test(name) ? `${path}${path && '.'}${name}` : `${path}[${quote(name)}]`;

function typeNames(shapesByType: TypedSchema[][]): string {
  const names = shapesByType.flatMap((shapes) =>
    shapes[0] ? [shapes.every(({ integer }) => integer) ? 'integer' : shapes[0].type] : [],
  );
  return names.length === TYPES.length ? 'any' : listed(names, 'or');
}

/** Joins the branches of a union that only name values, which is how an enum with titles is written. */
function withValuesJoined(shapes: TypedSchema[]): TypedSchema[] {
  const [first] = shapes;
  if (!first || shapes.length === 1 || first.type === 'object' || first.type === 'array') return shapes;
  const alike = (shape: TypedSchema) => {
    let same = true;
    compareConstraints(first, { ...shape, values: first.values }, () => (same = false));
    return same;
  };
  if (!shapes.every((shape) => shape.values && alike(shape))) return shapes;
  return [{ ...first, values: new Map(shapes.flatMap(({ values }) => [...(values ?? [])])) }];
}

const labelOf = (shape: TypedSchema): string =>
  Array.from(tagsOf(shape), ([name, value]) => `${name} is ${value}`)
    .sort()
    .join(' and ');

const has = (differences: SchemaDifference[], effect: Effect): boolean =>
  differences.some((difference) => difference.effect === effect || difference.effect === 'shifts');

class Comparison {
  readonly differences: SchemaDifference[] = [];
  readonly #visits = new Map<string, number>();

  /** `underWay` holds the pairs of schemas above this one. Meeting one again closes a cycle, and adds nothing. */
  constructor(
    private readonly before: SchemaDocument,
    private readonly after: SchemaDocument,
    private readonly underWay = new Set<string>(),
  ) {}

  #noteAt(path: string): Note {
    return (effect, predicate) => this.differences.push({ path, effect, predicate });
  }

  schemas(before: JsonNode[], after: JsonNode[], path: string): void {
    if (areCopies(before, after)) return;
    const pair = `${this.before.identify(before)} ${this.after.identify(after)}`;
    const visits = this.#visits.get(pair) ?? 0;
    if (this.underWay.has(pair) || visits >= MAX_VISITS) return;
    this.#visits.set(pair, visits + 1);
    if (this.underWay.add(pair).size > MAX_DEPTH) throw new TooComplexError();
    const [oldWays, newWays] = [alternativesOf(this.before, before), alternativesOf(this.after, after)];
    const old = TYPES.map((type) => withValuesJoined(typedSchemasOf(this.before, oldWays, type)));
    const now = TYPES.map((type) => withValuesJoined(typedSchemasOf(this.after, newWays, type)));
    const note = this.#noteAt(path);
    const exceeds = (a: TypedSchema[][], b: TypedSchema[][]) =>
      a.some((shapes, type) => shapes.length > 0 && !b[type]?.length);
    const effect = effectOf(exceeds(old, now), exceeds(now, old));
    if (effect !== 'cosmetic') {
      const [from, to] = [typeNames(old), typeNames(now)];
      note(
        effect,
        !to ? 'is no longer allowed' : !from ? 'is now allowed' : `has its type changed from ${from} to ${to}`,
      );
    }
    old.forEach((shapes, type) => this.#union(shapes, now[type] ?? [], path));
    compareAnnotations(annotationsOf(this.before, oldWays), annotationsOf(this.after, newWays), note);
    this.underWay.delete(pair);
  }

  /** Pairs the most alike branches first. A branch that is left over matters unless another one covers it. */
  #union(old: TypedSchema[], now: TypedSchema[], path: string): void {
    if (!old[0] || !now[0]) return;
    if (old.length === 1 && now.length === 1) return this.#shapes(old[0], now[0], path);
    const labels = new Map([...old, ...now].map((shape) => [shape, labelOf(shape)]));
    const trials = old.flatMap((before) =>
      now
        .filter((after) => labels.get(before) === labels.get(after))
        .map((after) => {
          const trial = new Comparison(this.before, this.after, this.underWay);
          trial.#shapes(before, after, path);
          const { differences } = trial;
          const distance = differences.reduce((sum, { effect }) => sum + (effect === 'cosmetic' ? 0.001 : 1), 0);
          return { before, after, differences, distance };
        }),
    );
    const paired = new Set<TypedSchema>();
    const covered = new Set<TypedSchema>();
    for (const { before, after, differences } of trials.sort((a, b) => a.distance - b.distance)) {
      if (!has(differences, 'narrows')) covered.add(before);
      if (!has(differences, 'widens')) covered.add(after);
      if (paired.has(before) || paired.has(after)) continue;
      paired.add(before).add(after);
      for (const difference of differences) this.differences.push(difference);
    }
    const note = this.#noteAt(path);
    const leftOver = (shapes: TypedSchema[]) =>
      shapes
        .filter((shape) => !paired.has(shape) && !covered.has(shape))
        .map((shape) => (labels.get(shape) ? `the form in which ${labels.get(shape)}` : `one form of ${shape.type}`));
    for (const form of leftOver(old)) note('narrows', `has lost ${form}`);
    for (const form of leftOver(now)) note('widens', `has gained ${form}`);
  }

  #shapes(before: TypedSchema, after: TypedSchema, path: string): void {
    this.before.spend(before.parts.length + after.parts.length);
    compareConstraints(before, after, this.#noteAt(path));
    if (before.type === 'object') this.#fields(before, after, path);
    if (before.type !== 'array') return;
    const length = Math.max(tupleLength(before), tupleLength(after));
    for (let index = 0; index <= length; index++) {
      const step = index < length ? index : length > 0 ? `${length}…` : '';
      this.schemas(itemSchemas(before, index), itemSchemas(after, index), `${path}[${step}]`);
    }
  }

  #fields(before: TypedSchema, after: TypedSchema, path: string): void {
    const [oldNames, newNames] = [fieldNames(before), fieldNames(after)];
    const [oldRequired, newRequired] = [requiredOf(before), requiredOf(after)];
    const [oldRest, newRest] = [fieldSchemas(before), fieldSchemas(after)];
    const wasClosed = alternativesOf(this.before, oldRest).length === 0;
    for (const name of new Set([...oldNames, ...newNames, ...oldRequired, ...newRequired])) {
      const at = fieldPath(path, name);
      const note = this.#noteAt(at);
      const [wasRequired, isRequired] = [oldRequired.has(name), newRequired.has(name)];
      if (oldNames.has(name) && !newNames.has(name)) {
        note('shifts', 'was removed');
        continue;
      }
      if (!oldNames.has(name) && !wasRequired && newNames.has(name)) {
        const added = `is new and ${isRequired ? 'required' : 'optional'}`;
        if (wasClosed) note(isRequired ? 'shifts' : 'widens', `${added}, in an object that allowed no other fields`);
        else note(isRequired ? 'narrows' : 'extends', added);
        // An object that is silent about other fields is taken not to have had one of this name.
        if (wasClosed || oldRest.length === 0) continue;
      } else if (wasRequired !== isRequired) {
        note(isRequired ? 'narrows' : 'widens', isRequired ? 'is now required' : 'is no longer required');
      }
      this.schemas(fieldSchemas(before, name), fieldSchemas(after, name), at);
    }
    const isClosed = alternativesOf(this.after, newRest).length === 0;
    if (wasClosed === isClosed) this.schemas(oldRest, newRest, `${path}${path && '.'}*`);
    else
      this.#noteAt(path)(isClosed ? 'narrows' : 'widens', `${isClosed ? 'no longer' : 'now'} allows undeclared fields`);
  }
}

export function schemaDifferences(before: JsonNode, after: JsonNode): SchemaDifference[] {
  const comparison = new Comparison(new SchemaDocument(before), new SchemaDocument(after));
  try {
    comparison.schemas([before], [after], '');
  } catch (error) {
    if (!(error instanceof TooComplexError)) throw error;
    const predicate = `has changed in a schema that is too deep or too branched to follow, ${UNDECIDED}`;
    return [{ path: '', effect: 'shifts', predicate }];
  }
  return comparison.differences;
}
