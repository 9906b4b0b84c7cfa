import { Download } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { ContentBlock } from '#shared/api/calls';
import { clip, formatBytes } from '#shared/format';
import { prettyJson } from '#shared/json/layout';
import { tryParse } from '#shared/json/value';
import { limits } from '#shared/limits';
import type { Row } from '#shared/log/rows';
import { typeOfText } from '#shared/json/tree';
import { readResource } from '../../../state/entries/open';
import { CopyButton } from '../../../state/views/CopyButton';
import { CodeEditor, deferred, IconButton, QuietButton } from '../../../ui';
import { Link } from '../../../state/views/Link';
import { engine } from '../../../state/engine';
import { host } from '../../../state/host';
import styles from './result.module.css';
import { useMediaUrl } from './use-media-url';

const Markdown = deferred(() => import('./Markdown'));

/** The rest of a longer text is in the editor, which loads only when it is asked for. */
const INLINE_CHARS = 20_000;
const MARKDOWN_CHARS = 10_000;
const MARKDOWN_TYPE = /^text\/(?:x-)?markdown\s*(?:;|$)/i;

type BlockOf<Type> = Extract<ContentBlock, { type: Type }>;

interface BlockProps<Type = ContentBlock['type']> {
  block: BlockOf<Type>;
  /** The row whose response holds the block. */
  answer: Row;
}

/** Where the media subtype is not the usual extension. */
const EXTENSIONS = new Map(Object.entries({ plain: 'txt', markdown: 'md', mpeg: 'mp3', gzip: 'gz', octet: 'bin' }));

/** Only plain characters of what the server says reach the name. */
function fileName(block: ContentBlock): string {
  if (block.type === 'unknown') return 'content.json';
  const name = /\w[\w.-]*$/.exec(block.uri?.split(/[?#]/)[0]?.slice(-100) ?? '')?.[0] ?? 'content';
  const subtype = /\/(?:x-)?(\w{1,20})/.exec(block.mimeType ?? '')?.[1] ?? (block.type === 'text' ? 'txt' : 'bin');
  return name.includes('.') ? name : `${name}.${EXTENSIONS.get(subtype) ?? subtype}`;
}

const saveBlock = (rowId: number, block: ContentBlock): Promise<boolean> =>
  host.saveFile(fileName(block), (path) => engine.saveBlock(rowId, block.path, path));

const Toggle = ({ label, pressed, onChange }: { label: string; pressed: boolean; onChange: (on: boolean) => void }) => (
  <QuietButton aria-pressed={pressed} onClick={() => onChange(!pressed)}>
    {label}
  </QuietButton>
);

interface CardProps extends BlockProps {
  kind: string;
  actions?: ReactNode;
  children: ReactNode;
}

function Card({ block, answer, kind, actions, children }: CardProps) {
  const facts = block.type === 'unknown' ? [] : [block.mimeType, block.type !== 'link' && block.uri];
  return (
    <div className={styles.card}>
      <div className={styles.caption}>
        <span>{[block.role, kind, ...facts].filter(Boolean).join(' · ')}</span>
        {actions}
        {block.type !== 'link' && (
          <IconButton icon={Download} label="Save to a file" onClick={() => saveBlock(answer.id, block)} />
        )}
      </div>
      {children}
    </div>
  );
}

const TOKEN = /("(?:[^"\\]|\\.)*"|[\w.+-]+)/;

/** Colours a short, indented JSON text without waiting for the editor. */
function JsonText({ text }: { text: string }) {
  const parts = text.split(TOKEN);
  return parts.map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span
        key={index}
        className={styles.token}
        data-type={parts[index + 1]?.startsWith(':') ? 'key' : typeOfText(part)}
      >
        {part}
      </span>
    ),
  );
}

function TextBlock({ block, answer }: BlockProps<'text' | 'unknown'>) {
  const { text, truncated } = block;
  const [asSent, setAsSent] = useState(false);
  const [inEditor, setInEditor] = useState(false);
  // Never guessed: Markdown would swallow the `**` and `#` of source code.
  const declared = block.type === 'text' && MARKDOWN_TYPE.test(block.mimeType ?? '');
  const [wantsMarkdown, setWantsMarkdown] = useState(declared);
  const json = useMemo(
    () => (/^\s*[{[]/.test(text) && tryParse(text) !== undefined ? prettyJson(text, limits.shownChars) : undefined),
    [text],
  );
  const offersMarkdown = block.type === 'text' && !json && text.length <= MARKDOWN_CHARS;
  const markdown = offersMarkdown && wantsMarkdown;
  const shown = asSent ? text : (json ?? text);
  const start = clip(shown, INLINE_CHARS);
  const plain = <pre className={styles.text}>{json && !asSent ? <JsonText text={start} /> : start}</pre>;
  return (
    <Card
      block={block}
      answer={answer}
      kind={block.type === 'unknown' ? 'Unknown block' : json ? 'JSON in text' : markdown ? 'Markdown' : 'Text'}
      actions={
        <>
          {offersMarkdown && <Toggle label="As Markdown" pressed={markdown} onChange={setWantsMarkdown} />}
          {json && <Toggle label="As sent" pressed={asSent} onChange={setAsSent} />}
          {(inEditor || start !== shown) && <Toggle label="Show the rest" pressed={inEditor} onChange={setInEditor} />}
          {!truncated && <CopyButton text={text} label="Copy the text" />}
        </>
      }
    >
      {truncated && <p className={styles.cut}>This is the start of a longer text. Save it to get all of it.</p>}
      {inEditor ? (
        <div className={styles.long}>
          <CodeEditor label="Text" language={json ? 'json' : 'text'} value={shown} />
        </div>
      ) : markdown ? (
        <Markdown text={text} fallback={plain} />
      ) : (
        plain
      )}
    </Card>
  );
}

function BinaryBlock({ block, answer }: BlockProps<'binary'>) {
  const [broken, setBroken] = useState(false);
  const { showable, mimeType = '', bytes } = block;
  const medium = /^(image|audio)\/[\w.+-]+/.exec(mimeType);
  const source = { src: useMediaUrl(answer.id, block, medium?.[0]), onError: () => setBroken(true) };
  function preview() {
    if (!showable) return 'Too large to show. Save it to a file.';
    if (!medium) return 'Binary data with no preview. Save it to a file, or see its base64 in Raw.';
    if (broken) return `The data cannot be read as ${mimeType}.`;
    if (!source.src) return 'Loading…';
    return medium[1] === 'image' ? (
      <img alt="Image in the result" {...source} />
    ) : (
      <audio controls aria-label="Audio in the result" {...source} />
    );
  }
  return (
    <Card block={block} answer={answer} kind={formatBytes(bytes)}>
      <div className={styles.media}>{preview()}</div>
    </Card>
  );
}

export function Block({ block, answer }: BlockProps) {
  switch (block.type) {
    case 'text':
    case 'unknown':
      return <TextBlock block={block} answer={answer} />;
    case 'binary':
      return <BinaryBlock block={block} answer={answer} />;
    case 'link':
      return (
        <Card
          block={block}
          answer={answer}
          kind="Resource link"
          actions={
            <>
              <QuietButton onClick={() => readResource(answer.serverId, block.uri)}>Read the resource</QuietButton>
              <CopyButton text={block.uri} label="Copy the URI" />
            </>
          }
        >
          <div className={styles.prose}>
            <p className={styles.description}>
              <strong>{block.name}</strong> {block.description}
            </p>
            <Link href={block.uri}>
              <code>{block.uri}</code>
            </Link>
          </div>
        </Card>
      );
  }
}
