import { Search } from 'lucide-react';
import { useMemo, useState, type KeyboardEvent } from 'react';
import { flushSync } from 'react-dom';
import { formatCount } from '#shared/format';
import { runCommand } from '../../state/commands/command';
import { shortcutLabel } from '../../state/commands/shortcuts';
import { engine, useEngineQuery, useEntries, useWorkspace } from '../../state/engine';
import { useLibrary } from '../../features/library/store';
import { Modal } from '../../ui/Dialog';
import { allChoices, type Choice } from './choices';
import styles from './palette.module.css';
import { rank } from './rank';
import { closePalette } from './store';

const SHOWN = 60;
const PAGE_ROWS = 10;
const LIST_ID = 'palette-choices';

function choose(choice: Choice | undefined) {
  if (!choice) return;
  // The page is inert until the dialog has gone, and a choice may move the focus.
  flushSync(closePalette);
  void runCommand(choice);
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: 'nearest' });
}

export default function Palette() {
  const servers = useWorkspace((workspace) => workspace.servers);
  const lists = useEntries();
  const library = useLibrary();
  const sessions = useEngineQuery(() => engine.sessions(), []).data;
  const [query, setQuery] = useState('');
  const [wanted, setWanted] = useState(0);
  const choices = useMemo(
    () => allChoices(servers, lists, library, sessions ?? []),
    [servers, lists, library, sessions],
  );
  const matches = useMemo(() => rank(choices, query), [choices, query]);
  const shown = matches.slice(0, SHOWN);
  const active = Math.max(0, Math.min(wanted, shown.length - 1));

  function onKeyDown(event: KeyboardEvent) {
    const action = {
      ArrowDown: () => setWanted(active + 1 < shown.length ? active + 1 : 0),
      ArrowUp: () => setWanted(active > 0 ? active - 1 : shown.length - 1),
      PageDown: () => setWanted(active + PAGE_ROWS),
      PageUp: () => setWanted(active - PAGE_ROWS),
      Enter: () => choose(shown[active]),
    }[event.key];
    if (!action || event.nativeEvent.isComposing) return;
    event.preventDefault();
    action();
  }

  return (
    <Modal aria-label="Go to anything" closedby="any" className={styles.palette} onClose={closePalette}>
      <div className={styles.query}>
        <Search />
        <input
          role="combobox"
          aria-label="Go to anything"
          aria-expanded={shown.length > 0}
          aria-controls={LIST_ID}
          aria-activedescendant={shown.length > 0 ? `${LIST_ID}-${active}` : undefined}
          placeholder="Find a tool, server, saved call, session or command"
          spellCheck={false}
          autoComplete="off"
          value={query}
          onChange={({ target }) => {
            setQuery(target.value);
            setWanted(0);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <div id={LIST_ID} role="listbox" aria-label="Matches" tabIndex={-1} hidden={shown.length === 0}>
        {shown.map((choice, index) => (
          <div
            key={index}
            ref={index === active ? reveal : undefined}
            id={`${LIST_ID}-${index}`}
            role="option"
            aria-selected={index === active}
            onMouseMove={() => setWanted(index)}
            onClick={() => choose(choice)}
          >
            <choice.icon />
            <b>{choice.label}</b> <span>{choice.detail}</span>
            {choice.shortcut && <kbd className={styles.key}>{shortcutLabel(choice.shortcut)}</kbd>}
            <small>{choice.kind}</small>
          </div>
        ))}
      </div>
      <p role="status">
        {matches.length === 0 && 'Nothing matches. Try fewer letters.'}
        {matches.length > SHOWN && `The first ${SHOWN} of ${formatCount(matches.length)}. Type more to narrow them.`}
        {matches.length > 0 && matches.length <= SHOWN && 'Arrow keys move, Enter chooses and Escape closes.'}
      </p>
    </Modal>
  );
}
