import { Volume2, VolumeX, X } from 'lucide-react';
import type { ServerFindings } from '#shared/api/findings';
import { formatCount } from '#shared/format';
import { filterTerm } from '#shared/log/filter';
import { ruleById } from '#shared/rules/index';
import { buttonFor } from '../../../state/command';
import { engine, useWorkspace } from '../../../state/engine';
import { selectRow, setQuery, useLog } from '../../../state/log/view';
import { useEngineQuery } from '../../../state/queries';
import { IconButton, visibleText } from '../../../ui';
import { AS_FINDINGS_CHANGE, findingsCommand } from './commands';
import styles from './findings.module.css';
import { LevelBadge } from './LevelMark';

function Group({ group, namesServer }: { group: ServerFindings; namesServer: boolean }) {
  const { rule, level, count, first, server, serverId, muted } = group;
  const query = [filterTerm('rule', rule), ...(namesServer ? [filterTerm('server', server)] : [])].join(' ');
  const chosen = useLog((log) => log.query === query);
  const listed = useWorkspace(({ servers }) => servers.some(({ config }) => config.id === serverId));
  const choose = () => {
    if (!chosen) selectRow(first.row);
    setQuery(chosen ? '' : query);
  };
  return (
    <li data-muted={muted || undefined} data-chosen={chosen || undefined}>
      <button
        type="button"
        className={styles.group}
        aria-pressed={chosen}
        disabled={muted}
        title={first.message}
        onClick={choose}
      >
        <span className={styles.level}>{muted ? 'Muted' : <LevelBadge level={level} />}</span>
        <span className={styles.what}>
          {ruleById(rule)?.title} <code>{rule}</code>
        </span>
        {namesServer && <span className={styles.server}>{visibleText(server)}</span>}
        <span className={styles.count}>{formatCount(count)}</span>
      </button>
      <IconButton
        icon={muted ? Volume2 : VolumeX}
        label={`${muted ? 'Unmute' : 'Mute'} ${rule} for ${server}`}
        disabled={!listed}
        onClick={() => engine.muteRule(serverId, rule, !muted)}
      />
    </li>
  );
}

export default function FindingsPanel() {
  const groups = useEngineQuery(['findingGroups'], () => engine.findingGroups(), AS_FINDINGS_CHANGE).data;
  const namesServer = useWorkspace(({ servers }) => servers.length > 1);
  return (
    <section aria-label="Findings" className={styles.panel}>
      <header>
        <h3>Findings</h3>
        {groups && (
          <span>
            {groups.length > 0
              ? 'Choose a rule to see its rows.'
              : 'None so far. Call a tool, or check the server, to give the rules more to judge.'}
          </span>
        )}
        <IconButton icon={X} label="Hide the findings" {...buttonFor(findingsCommand)} />
      </header>
      <ul>
        {groups?.map((group) => (
          <Group key={`${group.serverId} ${group.rule}`} group={group} namesServer={namesServer} />
        ))}
      </ul>
    </section>
  );
}
