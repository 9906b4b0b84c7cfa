import { Autocomplete } from '@base-ui/react/autocomplete';
import { Search } from 'lucide-react';
import { useMemo, useRef, useState, type KeyboardEvent } from 'react';
import { flushSync } from 'react-dom';
import { formatCount } from '#shared/format';
import { runCommand } from '../../state/command';
import { useEngineQuery } from '../../state/queries';
import { shortcutLabel, type DialogProps } from '../../ui';
import { engine, useEntries, useWorkspace } from '../../state/engine';
import { useLibrary } from '../../state/library';
import { Modal } from '../../ui/Dialog';
import { Option } from '../../ui/Option';
import { allChoices, type Choice } from './choices';
import styles from './palette.module.css';
import { rank } from './rank';

const SHOWN = 60;
const PAGE_STEPS: Record<string, number> = { PageDown: 10, PageUp: -10 };

export default function Palette({ onClose }: DialogProps) {
  const servers = useWorkspace((workspace) => workspace.servers);
  const lists = useEntries();
  const library = useLibrary();
  const sessions = useEngineQuery(['sessions'], () => engine.sessions()).data;
  const [query, setQuery] = useState('');
  const list = useRef<HTMLDivElement>(null);
  const active = useRef(0);
  const choices = useMemo(
    () => allChoices(servers, lists, library, sessions ?? []),
    [servers, lists, library, sessions],
  );
  const matches = useMemo(() => rank(choices, query), [choices, query]);
  const shown = useMemo(() => matches.slice(0, SHOWN), [matches]);

  function choose(choice: Choice) {
    // The page is inert until the dialog has gone, and a choice may move the focus.
    flushSync(onClose);
    void runCommand(choice);
  }

  /** Base UI has no page keys, and moves its highlight only for an arrow or the pointer. */
  function turnPage(event: KeyboardEvent) {
    const step = PAGE_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const row = list.current?.children[Math.max(0, Math.min(active.current + step, shown.length - 1))];
    row?.dispatchEvent(new MouseEvent('mousemove', { bubbles: true }));
    row?.scrollIntoView({ block: 'nearest' });
  }

  return (
    <Modal aria-label="Go to anything" closedby="any" className={styles.palette} onClose={onClose}>
      <Autocomplete.Root
        inline
        open
        autoHighlight="always"
        keepHighlight
        items={shown}
        filter={null}
        value={query}
        onValueChange={setQuery}
        onItemHighlighted={(_choice, { index }) => (active.current = index)}
      >
        <div className={styles.query}>
          <Search />
          <Autocomplete.Input
            aria-label="Go to anything"
            aria-expanded={shown.length > 0}
            placeholder="Find a tool, server, saved call, session or command"
            onKeyDown={turnPage}
          />
        </div>
        <Autocomplete.List ref={list} aria-label="Matches" hidden={shown.length === 0}>
          {shown.map((choice, index) => (
            <Option key={index} value={choice} onClick={() => choose(choice)}>
              <choice.icon />
              <b>{choice.label}</b> <span>{choice.detail}</span>
              {choice.shortcut && <kbd className={styles.key}>{shortcutLabel(choice.shortcut)}</kbd>}
              <small>{choice.kind}</small>
            </Option>
          ))}
        </Autocomplete.List>
      </Autocomplete.Root>
      <p role="status">
        {matches.length === 0 && 'Nothing matches. Try fewer letters.'}
        {matches.length > SHOWN && `The first ${SHOWN} of ${formatCount(matches.length)}. Type more to narrow them.`}
        {matches.length > 0 && matches.length <= SHOWN && 'Arrow keys move, Enter chooses and Escape closes.'}
      </p>
    </Modal>
  );
}
