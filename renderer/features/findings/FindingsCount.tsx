import { plural } from '#shared/format';
import { shortcutLabel } from '../../state/commands/shortcuts';
import { useLogState } from '../../state/engine';
import { FINDINGS_SHORTCUT } from './commands';
import styles from './findings.module.css';
import { LevelIcon } from './LevelMark';
import { togglePanel, useFindingsPanel } from './store';

export function FindingsCount() {
  const count = useLogState(({ findings }) => findings?.count ?? 0);
  const level = useLogState(({ findings }) => findings?.level);
  const open = useFindingsPanel((panel) => panel.open);
  return (
    <button
      type="button"
      className={styles.total}
      data-level={level}
      aria-expanded={open}
      title={`Show or hide the findings (${shortcutLabel(FINDINGS_SHORTCUT)})`}
      onClick={togglePanel}
    >
      {level && <LevelIcon level={level} />}
      {count > 0 ? plural(count, 'finding') : 'No findings'}
    </button>
  );
}
