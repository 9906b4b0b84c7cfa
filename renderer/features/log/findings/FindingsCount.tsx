import { plural } from '#shared/format';
import { runCommand } from '../../../state/command';
import { useLog } from '../../../state/log/view';
import { shortcutLabel } from '../../../ui/shortcuts';
import { useLogState } from '../../../state/engine';
import { findingsCommand } from './commands';
import styles from './findings.module.css';
import { LevelIcon, toneOf } from './LevelMark';

export function FindingsCount() {
  const count = useLogState(({ findings }) => findings?.count ?? 0);
  const level = useLogState(({ findings }) => findings?.level);
  const open = useLog((log) => log.showsFindings === true);
  return (
    <button
      type="button"
      className={styles.total}
      data-tone={level && toneOf(level)}
      aria-expanded={open}
      title={`Show or hide the findings (${shortcutLabel(findingsCommand.shortcut ?? '')})`}
      onClick={() => void runCommand(findingsCommand)}
    >
      {level && <LevelIcon level={level} />}
      {count > 0 ? plural(count, 'finding') : 'No findings'}
    </button>
  );
}
