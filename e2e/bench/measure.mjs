// Runs probes. A probe is `{ run(bench) }`, and notes each figure once it has checked the result.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Scope, Timeout, within } from './scope.mjs';
import { LIMIT_MS } from './stopwatch.mjs';

const SETUP_MS = 5000;

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export class Measurer {
  #results = new Map();
  #current;
  #stopped = false;

  /** `shared` is the scope of the whole run, whose folder keeps the inputs that probes have in common. */
  constructor(shared, tools) {
    this.shared = shared;
    this.tools = tools;
    shared.defer(() => {
      this.#stopped = true;
      return this.#current?.end();
    });
  }

  /** Probes take turns, so that a change in the machine's load falls on both sides. */
  async measure(probes, runs) {
    const fresh = probes.filter((probe) => !this.#results.has(probe));
    for (const probe of fresh) this.#results.set(probe, { samples: {} });
    for (let run = 0; run < runs; run++)
      for (const probe of fresh)
        if (!this.#results.get(probe).error && !(probe.slow && run > 0)) await this.#runOnce(probe);
  }

  /** Undefined if the probe was not run. */
  figure([probe, name]) {
    const result = this.#results.get(probe);
    if (!result) return undefined;
    const samples = result.samples[name] ?? [];
    if (samples.length < result.runs) return { error: result.error, timedOut: result.timedOut };
    const all = samples.map(({ value }) => value);
    const freezes = samples.flatMap(({ freeze }) => freeze ?? []);
    return { value: median(all), all, freeze: freezes.length > 0 ? median(freezes) : undefined };
  }

  async #input(name, make) {
    const path = join(this.shared.folder, name);
    if (existsSync(path)) return path;
    await make(path).catch((error) => {
      rmSync(path, { force: true });
      throw error;
    });
    return path;
  }

  async #runOnce(probe) {
    if (this.#stopped) throw new Error('Interrupted.');
    const result = this.#results.get(probe);
    const scope = (this.#current = new Scope());
    const note = (name, sample) => (result.samples[name] ??= []).push(sample);
    const input = (name, make) => this.#input(name, make);
    result.runs = (result.runs ?? 0) + 1;
    const running = probe.run({ ...this.tools, scope, note, input });
    try {
      await within(probe.limitMs ?? LIMIT_MS + SETUP_MS, running);
    } catch (error) {
      result.error = stripVTControlCharacters(error.message).replaceAll(/\s+/g, ' ').slice(0, 300);
      result.timedOut = error instanceof Timeout;
    } finally {
      await scope.end();
      // A probe that was cut short removes its half-made input before the next one looks for it.
      await within(SETUP_MS, running).catch(() => {});
    }
  }
}
