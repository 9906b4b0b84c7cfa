import { useState } from 'react';
import { SEVERITIES, type Change } from '#shared/contract/difference';
import { formatCount } from '#shared/format';
import { useEngineQuery } from '../../state/queries';
import { Badge, Button, CodeDiff, Notice } from '../../ui';
import styles from './contract.module.css';

const TONES = { breaking: 'danger', compatible: 'success', cosmetic: 'neutral' } as const;
const PAGE = 200;

interface ChangesProps {
  changes: Change[];
  definitionsOf: (tool: string) => Promise<[before: string, after: string]>;
}

export function Changes({ changes, definitionsOf }: ChangesProps) {
  const [chosen, setChosen] = useState(0);
  const [shown, setShown] = useState(PAGE);
  const tool = changes[chosen]?.tool ?? '';
  const { data: definitions, error } = useEngineQuery(['contractDefinitions', tool], () => definitionsOf(tool));
  return (
    <div className={styles.columns}>
      <p role="status" className={styles.counts}>
        {SEVERITIES.map((severity) => {
          const { length } = changes.filter((change) => change.severity === severity);
          return (
            <Badge key={severity} tone={length > 0 ? TONES[severity] : 'neutral'}>
              {formatCount(length)} {severity}
            </Badge>
          );
        })}
      </p>
      <div role="radiogroup" aria-label="Changes" className={styles.changes}>
        {changes.slice(0, shown).map((change, index) => (
          <label key={index} className={styles.change}>
            <input type="radio" name="change" checked={index === chosen} onChange={() => setChosen(index)} />
            <Badge tone={TONES[change.severity]}>{change.severity}</Badge>
            <span>
              <code>{change.tool}</code> {change.sentence}
            </span>
          </label>
        ))}
        {changes.length > shown && (
          <Button variant="ghost" onClick={() => setShown(shown + PAGE)}>
            Show more of the other {formatCount(changes.length - shown)}
          </Button>
        )}
      </div>
      <div className={styles.diff}>
        {error && <Notice message={error} />}
        {definitions && (
          <CodeDiff label="Definition" language="json" original={definitions[0]} modified={definitions[1]} />
        )}
      </div>
    </div>
  );
}
