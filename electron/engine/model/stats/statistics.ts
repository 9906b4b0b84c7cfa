import type { Grouping, Statistics, StatsLine } from '#shared/api/stats';
import { limits } from '#shared/limits';
import { isErrorState } from '#shared/log/rows';
import { latencyOf } from '#shared/stats/latency';
import { Words } from '../../system/column';
import type { FilteredLog } from '../filter/filtered-log';
import type { LogIndex } from '../log-index';

/** The rows of one line. Its server, method and name are numbers of words, and 0 where the grouping ignores them. */
class Group {
  count = 0;
  errors = 0;
  bytes = 0;
  samples = 0;
  /** Where its durations end, once they are laid out by group. */
  end = 0;

  constructor(
    readonly number: number,
    readonly server: number,
    readonly method: number,
    readonly name: number,
    /** The next group that is filed under the same word. */
    readonly next: Group | undefined,
  ) {}
}

function tally({ rows, conversations }: LogIndex, filtered: FilteredLog, grouping: Grouping) {
  const servers = new Words();
  const serverOf: number[] = [];
  for (const { number, label } of conversations) serverOf[number] = servers.numberOf(label);
  const subscription = rows.words.find('subscriptions/listen');
  const groups: Group[] = [];
  // Filing by word spares each row a key and a hash.
  const filed = rows.words.all.map((): Group | undefined => undefined);
  const { count } = filtered;
  const durations = new Float64Array(count);
  const owners = new Int32Array(count);
  let samples = 0;
  for (let position = 0; position < count; position++) {
    const row = filtered.rowAt(position);
    const word = rows.method.get(row);
    const server = grouping === 'method' ? 0 : (serverOf[rows.connection.get(row)] ?? 0);
    const method = grouping === 'server' ? 0 : word;
    const name = grouping === 'name' ? rows.name.get(row) : 0;
    let group = filed[name || method];
    while (group && (group.server !== server || group.method !== method || group.name !== name)) group = group.next;
    if (!group) {
      group = filed[name || method] = new Group(groups.length, server, method, name, filed[name || method]);
      groups.push(group);
    }
    group.count++;
    group.bytes += rows.size.get(row);
    const state = rows.state(row);
    if (state === 'none') continue;
    if (isErrorState(state)) group.errors++;
    // How long a subscription lasts, or a person takes over a server's question, says nothing of the server's speed.
    const timesServer = word !== subscription && rows.kind(row) === 'request' && rows.direction(row) === 'out';
    if (!timesServer || !rows.isAnswered(row)) continue;
    group.samples++;
    owners[samples] = group.number;
    durations[samples++] = rows.durationMs(row) ?? 0;
  }
  return { groups, servers, owners, durations: durations.subarray(0, samples) };
}

function layOutByGroup(groups: Group[], owners: Int32Array, durations: Float64Array): Float64Array {
  let start = 0;
  for (const group of groups) {
    group.end = start;
    start += group.samples;
  }
  const grouped = new Float64Array(durations.length);
  for (let sample = 0; sample < durations.length; sample++)
    grouped[(groups[owners[sample] as number] as Group).end++] = durations[sample] as number;
  return grouped;
}

/** Reads the index alone, and never the file. */
export function statisticsOf(index: LogIndex, filtered: FilteredLog, grouping: Grouping): Statistics {
  const { words } = index.rows;
  const { groups, servers, owners, durations } = tally(index, filtered, grouping);
  const grouped = layOutByGroup(groups, owners, durations);
  const lines = groups
    .sort((a, b) => b.count - a.count)
    .slice(0, limits.statsLines)
    .map(({ server, method, name, count, errors, bytes, samples, end }): StatsLine => ({
      server: grouping === 'method' ? undefined : servers.at(server),
      method: grouping === 'server' ? undefined : words.at(method),
      name: grouping === 'name' ? words.at(name) : undefined,
      count,
      errors,
      bytes,
      latency: latencyOf(grouped.subarray(end - samples, end)),
    }));
  const sum = (figure: 'errors' | 'bytes') => groups.reduce((total, group) => total + group[figure], 0);
  const latency = lines.find((line) => line.latency?.samples === durations.length)?.latency ?? latencyOf(durations);
  return {
    total: { count: filtered.count, errors: sum('errors'), bytes: sum('bytes'), latency },
    lines,
    moreLines: groups.length - lines.length,
  };
}
