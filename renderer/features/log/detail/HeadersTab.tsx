import { Eye, EyeOff } from 'lucide-react';
import type { RowDetail } from '#shared/log/rows';
import type { HttpHead } from '#shared/wire/http-head';
import { maskNamesIn, maskOf, replaceMasks } from '#shared/secrets/masks';
import { decodeHeaderValue } from '#shared/wire/mcp-headers';
import { engine } from '../../../state/engine';
import { useRevealed } from '../../../state/presenting';
import { CopyButton } from '../../../state/views/CopyButton';
import { Timing } from './Timing';
import { EmptyState, toast, toastError, visibleText } from '../../../ui';
import styles from './detail.module.css';
import { headerNote, type HeadSide } from './header-notes';

function Secret({ mask, name, serverId }: { mask: string; name: string; serverId: string }) {
  const [value, setValue] = useRevealed<string>();
  const hidden = value === undefined;
  async function reveal() {
    const live = await engine.reveal(name, serverId);
    if (live === undefined) toast(`${name} is not in the recording, and this run of Wirelens does not know it.`);
    setValue(live);
  }
  return (
    <button
      type="button"
      className={styles.secret}
      aria-label={`${hidden ? 'Reveal' : 'Hide'} ${name}`}
      onClick={() => (hidden ? void reveal().catch(toastError) : setValue(undefined))}
    >
      {visibleText(value ?? mask)} {hidden ? <Eye /> : <EyeOff />}
    </button>
  );
}

/** A line of a head holds no line break, so one can mark the cuts. */
const splitAtMasks = (line: string) =>
  replaceMasks(line, (name, encoding) => `\n${maskOf(name, encoding)}\n`).split('\n');

const WireText = ({ text, serverId }: { text: string; serverId: string }) =>
  splitAtMasks(text).map((part, index) => {
    const [name] = maskNamesIn(part);
    return name ? <Secret key={index} mask={part} name={name} serverId={serverId} /> : visibleText(part);
  });

const TITLES = { request: 'Request headers', response: 'Response headers' };

function Head({ side, head, serverId }: { side: HeadSide; head: HttpHead; serverId: string }) {
  const { startLine, headers } = head;
  return (
    <section aria-label={TITLES[side]}>
      <header className={styles.sectionHeader}>
        <h3>{TITLES[side]}</h3>
        <CopyButton
          label={`Copy: ${TITLES[side]}`}
          text={[startLine, ...headers.map((header) => header.join(': '))].join('\n')}
        />
      </header>
      <p className={styles.startLine}>
        <WireText text={startLine} serverId={serverId} />
      </p>
      <dl className={styles.headers}>
        {headers.map(([name, value], index) => {
          const decoded = decodeHeaderValue(value);
          const note = headerNote(side, name);
          return (
            <div key={index} data-mcp={/^mcp-/i.test(name) || undefined}>
              <dt>{visibleText(name)}</dt>
              <dd>
                <WireText text={value} serverId={serverId} />
                {decoded !== undefined && <q title="Decoded from Base64">{visibleText(decoded)}</q>}
              </dd>
              {note && <dd className={styles.note}>{note}</dd>}
            </div>
          );
        })}
      </dl>
    </section>
  );
}

export function HeadersTab({ detail: { row, requestHead, responseHead } }: { detail: RowDetail }) {
  if (!requestHead && !responseHead) {
    return <EmptyState title="No headers">Only HTTP exchanges have them. The Raw tab has all of this row.</EmptyState>;
  }
  return (
    <div key={row.id} tabIndex={0} className={styles.heads}>
      <Timing row={row} />
      {requestHead && <Head side="request" head={requestHead} serverId={row.serverId} />}
      {responseHead && <Head side="response" head={responseHead} serverId={row.serverId} />}
    </div>
  );
}
