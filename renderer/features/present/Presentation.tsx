import { useLayoutEffect, useState } from 'react';
import { privatePattern, type PrivateWords } from '#shared/present/private-text';
import { engine, useEngineQuery, useLogState, useWorkspace } from '../../state/engine';
import { Button, toast } from '../../ui';
import { presentCommand } from './commands';
import { concealPage } from './conceal';
import { concealEditors, resizeEditors } from './conceal-editors';
import hostStyles from './host.module.css';
import styles from './present.module.css';

const labelled = (start: string) => `button[aria-label^='${start} ']`;

function refuseReveal(event: MouseEvent) {
  if (!(event.target instanceof Element && event.target.closest(labelled('Reveal')))) return;
  event.stopPropagation();
  toast('Secrets stay hidden in presentation mode.');
}

function present(): () => void {
  const root = document.documentElement;
  root.toggleAttribute('data-presenting', true);
  resizeEditors();
  for (const revealed of root.querySelectorAll<HTMLElement>(`${labelled('Hide')}:has(.lucide-eye-off)`))
    revealed.click();
  root.addEventListener('click', refuseReveal, true);
  return () => {
    root.removeEventListener('click', refuseReveal, true);
    root.removeAttribute('data-presenting');
    resizeEditors();
  };
}

/** The words last heard from the engine. A session id may come with any row. */
function usePrivateWords(): PrivateWords | undefined {
  const version = useLogState((log) => log.version);
  const sessionId = useWorkspace(({ session }) => session?.id);
  const [known, setKnown] = useState<PrivateWords>();
  useEngineQuery(async () => {
    const words = await engine.privateWords();
    setKnown((before) => (JSON.stringify(before) === JSON.stringify(words) ? before : words));
  }, [version, sessionId]);
  return known;
}

export default function Presentation() {
  const words = usePrivateWords();
  useLayoutEffect(present, []);
  useLayoutEffect(() => {
    if (!words) return;
    const pattern = privatePattern(words);
    const ends = [concealPage(pattern), concealEditors(pattern)];
    return () => ends.forEach((end) => end());
  }, [words]);
  if (!words) return <div className={hostStyles.curtain} />;
  return (
    <Button size="small" className={styles.leave} shortcut={presentCommand.shortcut} onClick={presentCommand.run}>
      End the presentation
    </Button>
  );
}
