import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import type { JsonChild } from '#shared/api/calls';
import type { JsonPath } from '#shared/json/spans';
import { engine } from '../../../state/engine';
import { useEngineQuery } from '../../../state/queries';
import styles from './result.module.css';

const PAGE = 100;
/** Branches open by themselves while they are this few and this shallow. */
const OPEN_SIBLINGS = 8;
const OPEN_DEPTH = 2;

interface Place {
  rowId: number;
  depth: number;
}

function Node({ child, startOpen, rowId, depth }: Place & { child: JsonChild; startOpen: boolean }) {
  const [open, setOpen] = useState(startOpen);
  const key = (
    <span className={styles.token} data-type={typeof child.key === 'string' ? 'key' : 'index'}>
      {child.key}:{' '}
    </span>
  );
  if (child.type !== 'object' && child.type !== 'array') {
    return (
      <li>
        {key}
        <span className={styles.token} data-type={child.type}>
          {child.text}
        </span>
      </li>
    );
  }
  return (
    <li>
      <button type="button" className={styles.branch} aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        {key}
        {open ? (child.type === 'array' ? '[ ]' : '{ }') : child.text}
      </button>
      {open && (
        <ul>
          <Page rowId={rowId} from={child.offset} start={0} depth={depth + 1} />
        </ul>
      )}
    </li>
  );
}

function Page({ rowId, from, start, depth }: Place & { from: JsonPath | number; start: number }) {
  const { data, error } = useEngineQuery(['jsonChildren', rowId, from, start], () =>
    engine.jsonChildren(rowId, from, start, PAGE),
  );
  const [goesOn, setGoesOn] = useState(false);
  if (!data) return error && <li role="alert">{error}</li>;
  if (data.children.length === 0)
    return <li className={styles.note}>{depth === 0 ? 'No members. Raw shows the value.' : 'empty'}</li>;
  const startOpen = depth < OPEN_DEPTH && data.children.length <= OPEN_SIBLINGS;
  return (
    <>
      {data.children.map((child) => (
        <Node key={child.offset} child={child} startOpen={startOpen} rowId={rowId} depth={depth} />
      ))}
      {goesOn && <Page rowId={rowId} from={from} start={start + PAGE} depth={depth} />}
      {data.more && !goesOn && (
        <li>
          <button type="button" className={styles.more} onClick={() => setGoesOn(true)}>
            Show more
          </button>
        </li>
      )}
    </>
  );
}

/** A value in a row's response. The engine is asked for a page of children at a time, so its size does not matter. */
export function JsonTree({ rowId, path }: { rowId: number; path: JsonPath }) {
  return (
    <ul aria-label="Structured content" className={styles.tree}>
      <Page rowId={rowId} from={path} start={0} depth={0} />
    </ul>
  );
}
