import { VolumeX } from 'lucide-react';
import type { Row } from '#shared/log/rows';
import { ruleById } from '#shared/rules/index';
import { specificationUrl, type Finding } from '#shared/rules/rule';
import { engine, useWorkspace } from '../../../state/engine';
import { useEngineQuery } from '../../../state/queries';
import { IconButton, visibleText } from '../../../ui';
import { Link } from '../../../state/views/Link';
import { AS_FINDINGS_CHANGE } from './commands';
import styles from './findings.module.css';
import { LevelBadge, toneOf } from './LevelMark';

function Explanation({ finding: { rule: id, level, message }, row }: { finding: Finding; row: Row }) {
  const rule = ruleById(id);
  const listed = useWorkspace(({ servers }) => servers.some(({ config }) => config.id === row.serverId));
  return (
    <article aria-label={id} data-tone={toneOf(level)}>
      <header>
        <LevelBadge level={level} />
        <h3>{rule?.title ?? id}</h3>
        {listed && (
          <IconButton
            icon={VolumeX}
            label={`Mute ${id} for ${row.server}`}
            onClick={() => engine.muteRule(row.serverId, id, true)}
          />
        )}
      </header>
      <p>{visibleText(message)}</p>
      {rule && (
        <dl>
          <dt>Why</dt>
          <dd>{rule.why}</dd>
          <dt>Fix</dt>
          <dd>{rule.fix}</dd>
          <dt>Rule</dt>
          <dd>
            <code>{id}</code> · <Link href={specificationUrl(rule)}>Specification</Link>
          </dd>
        </dl>
      )}
    </article>
  );
}

export default function RowFindings({ row }: { row: Row }) {
  const { data } = useEngineQuery(['findingsOf', row.id], () => engine.findingsOf(row.id), AS_FINDINGS_CHANGE);
  const findings = data?.filter((finding) => finding.row === row.id);
  if (!findings?.length) return null;
  return (
    <section aria-label="Findings of this row" className={styles.explanations} tabIndex={0}>
      {findings.map((finding) => (
        <Explanation key={finding.rule} finding={finding} row={row} />
      ))}
    </section>
  );
}
