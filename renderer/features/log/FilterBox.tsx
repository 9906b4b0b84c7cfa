import { ListFilter, X } from 'lucide-react';
import { useId, useState, type KeyboardEvent } from 'react';
import { completeFilter, type FilterCompletion } from '#shared/log/filter';
import { engine, useEngineQuery } from '../../state/engine';
import { IconButton, TextInput } from '../../ui';
import styles from './filter.module.css';
import { setQuery, useLog } from './store';
import { visibleText } from './visible-text';

export const FILTER_BOX_ID = 'log-filter';

function keepInView(element: HTMLElement | null) {
  element?.scrollIntoView({ block: 'nearest' });
}

export function FilterBox() {
  const query = useLog((log) => log.query);
  const filterError = useLog((log) => log.filterError);
  const [open, setOpen] = useState(false);
  const [highlighted, setHighlighted] = useState(-1);
  const listId = useId();
  const errorId = useId();
  const vocabulary = useEngineQuery(() => (open ? engine.vocabulary() : undefined), [open]);
  const options = open ? completeFilter(query, vocabulary.data ?? {}) : [];
  // A term that can still be completed is unfinished rather than wrong.
  const error = options.length > 0 ? undefined : filterError;

  function edit(text: string, suggest: boolean) {
    setQuery(text);
    setHighlighted(-1);
    setOpen(suggest);
  }
  const type = (text: string) => edit(text, /\S$/.test(text));
  const accept = (option: FilterCompletion) => type(option.query);

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    const tabbing = event.key === 'Tab' && !event.shiftKey;
    const chosen = options[highlighted] ?? (tabbing && query ? options[0] : undefined);
    if (event.key === 'ArrowDown' && !open) setOpen(true);
    else if (event.key === 'ArrowDown') setHighlighted(highlighted + 1 < options.length ? highlighted + 1 : 0);
    else if (event.key === 'ArrowUp') setHighlighted((highlighted > 0 ? highlighted : options.length) - 1);
    else if ((tabbing || event.key === 'Enter') && chosen) accept(chosen);
    else if (event.key === 'Enter' || (event.key === 'Escape' && options.length > 0)) setOpen(false);
    else if (event.key === 'Escape') edit('', false);
    else return;
    event.preventDefault();
  }

  return (
    <div className={styles.box}>
      <ListFilter />
      <TextInput
        mono
        id={FILTER_BOX_ID}
        role="combobox"
        aria-label="Filter the log"
        aria-autocomplete="list"
        aria-expanded={options.length > 0}
        aria-controls={listId}
        aria-activedescendant={options[highlighted] && `${listId}-${highlighted}`}
        aria-invalid={error !== undefined}
        aria-describedby={error && errorId}
        placeholder="Filter: text, method:tools/call, is:error, dur:>100ms"
        value={query}
        onChange={(event) => type(event.target.value)}
        onClick={() => setOpen(!query)}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
      />
      {query && (
        <IconButton
          icon={X}
          label="Clear the filter"
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => edit('', false)}
        />
      )}
      {options.length > 0 && (
        <div
          id={listId}
          role="listbox"
          aria-label="Filter terms"
          tabIndex={-1}
          className={styles.options}
          onMouseDown={(event) => event.preventDefault()}
        >
          {options.map((option, index) => (
            <div
              key={option.label}
              id={`${listId}-${index}`}
              ref={index === highlighted ? keepInView : undefined}
              role="option"
              aria-selected={index === highlighted}
              onClick={() => accept(option)}
            >
              <code>{visibleText(option.label)}</code>
              {option.help !== options[index - 1]?.help && <span>{option.help}</span>}
            </div>
          ))}
        </div>
      )}
      {error && (
        <p id={errorId} role="alert" className={styles.error}>
          {error}
        </p>
      )}
    </div>
  );
}
