import { useLayoutEffect, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import { foldersOf, privatePattern, type PrivateWords } from '#shared/present/private-text';
import { engine, useLogState, useWorkspace } from '../../state/engine';
import { useEngineQuery } from '../../state/queries';
import { Button } from '../../ui';
import { presentCommand } from './commands';
import { concealPage } from './conceal';
import { concealEditors, resizeEditors } from './conceal-editors';
import hostStyles from './host.module.css';
import styles from './present.module.css';

function present(): () => void {
  const root = document.documentElement;
  root.toggleAttribute('data-presenting', true);
  resizeEditors();
  return () => {
    root.removeAttribute('data-presenting');
    resizeEditors();
  };
}

/** The words last heard from the engine. A session id may come with any row. */
function usePrivateWords(): PrivateWords | undefined {
  const version = useLogState((log) => log.version);
  const [known, setKnown] = useState<PrivateWords>();
  useEngineQuery(['privateWords', version], async () => {
    const words = await engine.privateWords();
    setKnown((before) => (JSON.stringify(before) === JSON.stringify(words) ? before : words));
  });
  return known;
}

export default function Presentation() {
  const words = usePrivateWords();
  const folders = useWorkspace(useShallow(({ servers }) => servers.flatMap(({ config }) => foldersOf(config))));
  useLayoutEffect(present, []);
  useLayoutEffect(() => {
    if (!words) return;
    const pattern = privatePattern(words, folders);
    const ends = [concealPage(pattern), concealEditors(pattern)];
    return () => ends.forEach((end) => end());
  }, [words, folders]);
  if (!words) return <div className={hostStyles.curtain} />;
  return (
    <Button size="small" className={styles.leave} shortcut={presentCommand.shortcut} onClick={presentCommand.run}>
      End the presentation
    </Button>
  );
}
