import { formatCount, plural } from '#shared/format';
import { limits } from '#shared/limits';
import { typedValue, type ListedSecret, type Report, type TypedChoices } from '../engine/service/command-line';
import { oneLine, warn } from './output';

/** What goes to stderr ends in a CI log, so it has no part of a masked value. */
function lineFor({ name, state, excerpt, row, place, count }: ListedSecret): string {
  const where = [row && `row ${row}`, place, count > 1 && `${formatCount(count)} times`].filter(Boolean).join(', ');
  return `  ${oneLine(state === 'masked' ? name : `${name} (${excerpt})`)}: ${oneLine(where)}`;
}

/** Says on stderr what a file hides, and what it shows that deserves a look. Session ids alone are not worth a word. */
export function printReport(
  { values, unlisted, sessionIds, problem }: Report,
  { mask = [], unmask = [] }: TypedChoices,
): void {
  const group = (state: ListedSecret['state'], heading: (count: string) => string) => {
    const listed = values.filter((value) => value.state === state);
    const over = unlisted > 0 && listed.length === limits.reportedValues ? 'over ' : '';
    if (listed.length > 0) warn([heading(over + plural(listed.length, 'value')), ...listed.map(lineFor)].join('\n'));
  };
  const ids = sessionIds > 0 ? ` and ${plural(sessionIds, 'session id')}` : '';
  group('masked', (count) => `Masked ${count}${ids}. If one is no secret, add --unmask NAME.`);
  group('doubtful', (count) => `Left ${count} readable that may be secret. To mask one, add --mask NAME.`);
  group('plain', (count) => `Left ${count} readable that you marked as no secret.`);
  if (unlisted > 0) warn(`${plural(unlisted, 'more value')} went unlisted.`);
  if (problem) warn(problem);
  for (const [option, words] of Object.entries({ '--mask': mask, '--unmask': unmask })) {
    for (const [position, word] of words.entries()) {
      // The word may be the secret itself.
      const which = words.length > 1 ? `${option} number ${position + 1}` : option;
      const named = values.filter(({ name, value }) =>
        [name, name.replace(/-\d+$/, ''), value].includes(typedValue(word)),
      );
      if (named.length === 0 && unlisted === 0)
        warn(`${which} matched nothing. It takes a name from this list, or a value. Write a plain word as =WORD.`);
      else if (option === '--unmask' && named.some(({ state, value }) => state === 'masked' && value === undefined))
        warn(
          `The recording does not hold the value of ${word}, so it stays masked. Record again with --unmask ${word}.`,
        );
    }
  }
}
