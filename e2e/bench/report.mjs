// Judges figures, and lays them out as Markdown.
import { cpus, totalmem, type } from 'node:os';
import { FREEZE_LIMIT_MS } from './targets.mjs';

const number = (value) => value.toLocaleString('en-US', { maximumFractionDigits: value < 10 ? 1 : 0 });

export function judge({ name, work, target, ours, other }) {
  const compared = ours.value !== undefined && other?.value !== undefined;
  const ratio = compared ? target?.ratio?.(ours.value, other.value) : undefined;
  const misses = [];
  if (ours.error) misses.push('failed');
  else if (target && (compared || !target.ratio) && !target.met(ours.value, ratio)) misses.push('target');
  if (ours.freeze > FREEZE_LIMIT_MS) misses.push('freeze');
  const judged = target ? compared || !target.ratio : ours.freeze !== undefined;
  const met = misses.length > 0 ? false : judged || undefined;
  return { name, work, unit: target?.unit ?? 'ms', target: target?.text, ours, other, ratio, met, misses };
}

function figureText(figure, unit) {
  if (!figure) return 'not run';
  if (figure.error) return figure.timedOut ? figure.error : 'failed';
  return `${number(figure.value)} ${unit}`;
}

export function tableText({ title, headings, rows }) {
  const compares = headings.length > 1;
  const line = (cells) => `| ${cells.join(' | ')} |`;
  const columns = ['Work', ...headings, ...(compares ? ['Ratio'] : []), 'Target', 'Met', 'Longest freeze'];
  const body = rows.map(({ work, unit, target, ours, other, ratio, met, misses }) => {
    const freezes = [ours, other].flatMap((figure) =>
      figure?.freeze === undefined ? [] : `${number(figure.freeze)} ms`,
    );
    return line([
      work,
      figureText(ours, unit),
      ...(compares ? [figureText(other, unit), ratio ? `${ratio.toFixed(2)}x` : ''] : []),
      target ?? '',
      met === false ? `**no** (${misses.join(', ')})` : met ? 'yes' : '',
      ours.freeze === undefined ? '' : freezes.join(' against '),
    ]);
  });
  const failures = rows.flatMap(({ name, ours, other }) =>
    [ours, other].flatMap((figure, side) =>
      figure?.error && !figure.timedOut ? `- \`${name}\`, ${headings[side]}: ${figure.error}` : [],
    ),
  );
  return [`### ${title}`, '', line(columns), line(columns.map(() => '---')), ...body, '', ...failures]
    .join('\n')
    .trimEnd();
}

export function setting({ browser, peerVersion, runs }) {
  const machine = `${cpus().length} cores of ${cpus()[0]?.model}, ${number(totalmem() / 2 ** 30)} GB, ${type()} ${process.arch}`;
  const versions = [`Node ${process.versions.node}`, `Chromium ${browser.version()} (headless, no GPU)`];
  if (peerVersion) versions.push(`official Inspector ${peerVersion}`);
  return `${machine}. ${versions.join(', ')}. ${runs > 1 ? `Median of ${runs} runs` : 'One run'}.`;
}
