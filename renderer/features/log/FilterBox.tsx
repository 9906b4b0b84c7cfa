import { Autocomplete } from '@base-ui/react/autocomplete';
import type { BaseUIEvent } from '@base-ui/react/types';
import { ListFilter, X } from 'lucide-react';
import { useId, useMemo, useState, type KeyboardEvent } from 'react';
import { flushSync } from 'react-dom';
import { completeFilter, type FilterCompletion } from '#shared/log/filter';
import { engine } from '../../state/engine';
import { useEngineQuery } from '../../state/queries';
import { IconButton, TextInput, useHandler, visibleText } from '../../ui';
import { Option } from '../../ui/Option';
import { filterCommand } from './commands';
import styles from './filter.module.css';
import { setQuery, useLog } from '../../state/log/view';

export function FilterBox() {
  const query = useLog((log) => log.query);
  const filterError = useLog((log) => log.filterError);
  const [open, setOpen] = useState(false);
  const [highlighted, setHighlighted] = useState<FilterCompletion>();
  const input = useHandler<HTMLInputElement>(filterCommand.id, (box) => box.focus());
  const errorId = useId();
  const vocabulary = useEngineQuery(['vocabulary', open], () => (open ? engine.vocabulary() : undefined));
  const options = useMemo(
    () => (open ? completeFilter(query, vocabulary.data ?? {}) : []),
    [open, query, vocabulary.data],
  );
  const offering = options.length > 0;
  // A term that can still be completed is unfinished rather than wrong.
  const error = offering ? undefined : filterError;

  function type(text: string) {
    setQuery(text);
    setOpen(/\S$/.test(text));
  }

  function accept(option: FilterCompletion) {
    // Closing drops the highlight, which would otherwise fall on one of the next suggestions.
    flushSync(() => setOpen(false));
    type(option.query);
  }

  function onKeyDown(event: BaseUIEvent<KeyboardEvent>) {
    if (event.nativeEvent.isComposing) return;
    const completion = highlighted ?? (query ? options[0] : undefined);
    if (event.key === 'Tab' && !event.shiftKey && completion) accept(completion);
    else if (event.key === 'ArrowDown' && !open) setOpen(true);
    else if ((event.key === 'Enter' && !highlighted) || (event.key === 'Escape' && offering)) setOpen(false);
    else if (event.key === 'Escape') type('');
    else return;
    event.preventDefault();
    event.preventBaseUIHandler();
  }

  return (
    <Autocomplete.Root
      inline
      open={offering}
      items={options}
      filter={null}
      value={query}
      highlightItemOnHover={false}
      onValueChange={type}
      onItemHighlighted={setHighlighted}
    >
      <div className={styles.box}>
        <ListFilter />
        <Autocomplete.Input
          ref={input}
          render={<TextInput mono />}
          aria-label="Filter the log"
          aria-expanded={offering}
          aria-invalid={error !== undefined}
          aria-describedby={error && errorId}
          placeholder="Filter: text, method:tools/call, is:error, dur:>100ms"
          onClick={() => setOpen(!query)}
          onBlur={() => setOpen(false)}
          onKeyDown={onKeyDown}
        />
        <Autocomplete.Clear render={<IconButton icon={X} label="Clear the filter" />}>{null}</Autocomplete.Clear>
        <Autocomplete.List
          aria-label="Filter terms"
          hidden={!offering}
          className={styles.options}
          onMouseDown={(event) => event.preventDefault()}
        >
          {options.map((option, index) => (
            <Option key={option.label} value={option} onClick={() => accept(option)}>
              <code>{visibleText(option.label)}</code>
              {option.help !== options[index - 1]?.help && <span>{option.help}</span>}
            </Option>
          ))}
        </Autocomplete.List>
        {error && (
          <p id={errorId} role="alert" className={styles.error}>
            {error}
          </p>
        )}
      </div>
    </Autocomplete.Root>
  );
}
