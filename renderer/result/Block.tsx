import { useMemo, useState, type ReactNode } from 'react';
import type { ContentBlock } from '#shared/api/calls';
import { clip, formatBytes } from '#shared/format';
import { prettyJson } from '#shared/json/layout';
import { tryParse } from '#shared/json/value';
import { limits } from '#shared/limits';
import { Button, CodeEditor, CopyButton } from '../ui';
import { deferred } from '../ui/deferred';
import { JsonText } from './JsonText';
import { Link } from './Link';
import styles from './result.module.css';

const Markdown = deferred(() => import('./Markdown'));

/** The rest of a longer text is in the editor, which loads only when it is asked for. */
const INLINE_CHARS = 20_000;
const MARKDOWN_CHARS = 10_000;
const MARKDOWN_SIGNS = /^(?:#{1,6} |```|\|[ :-]+\|)|\*\*\S|\]\(\w+:/m;

type BlockOf<Type> = Extract<ContentBlock, { type: Type }>;

function Card({
  block,
  kind,
  actions,
  children,
}: {
  block: ContentBlock;
  kind: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  const facts = block.type === 'unknown' ? [] : [block.mimeType, block.type !== 'link' && block.uri];
  return (
    <div className={styles.card}>
      <div className={styles.caption}>
        <span>{[block.role, kind, ...facts].filter(Boolean).join(' · ')}</span>
        {actions}
      </div>
      {children}
    </div>
  );
}

function TextBlock({ block }: { block: BlockOf<'text' | 'unknown'> }) {
  const { text, truncated } = block;
  const [asSent, setAsSent] = useState(false);
  const [inEditor, setInEditor] = useState(false);
  const json = useMemo(
    () => (/^\s*[{[]/.test(text) && tryParse(text) !== undefined ? prettyJson(text, limits.shownChars) : undefined),
    [text],
  );
  const markdown =
    !json &&
    text.length <= MARKDOWN_CHARS &&
    (MARKDOWN_SIGNS.test(text) || (block.type === 'text' && block.mimeType === 'text/markdown'));
  const shown = asSent ? text : (json ?? text);
  const start = clip(shown, INLINE_CHARS);
  const plain = <pre className={styles.text}>{json && !asSent ? <JsonText text={start} /> : start}</pre>;
  return (
    <Card
      block={block}
      kind={block.type === 'unknown' ? 'Unknown block' : json ? 'JSON in text' : markdown ? 'Markdown' : 'Text'}
      actions={
        <>
          {(json || markdown) && (
            <Button variant="ghost" size="small" aria-pressed={asSent} onClick={() => setAsSent(!asSent)}>
              As sent
            </Button>
          )}
          {(inEditor || start !== shown) && (
            <Button variant="ghost" size="small" aria-pressed={inEditor} onClick={() => setInEditor(!inEditor)}>
              Show the rest
            </Button>
          )}
          {!truncated && <CopyButton text={text} label="Copy the text" />}
        </>
      }
    >
      {truncated && (
        <p className={styles.cut}>This is the start of a longer text. Its row in the log can save all of it.</p>
      )}
      {inEditor ? (
        <div className={styles.long}>
          <CodeEditor label="Text" language={json ? 'json' : 'text'} value={shown} />
        </div>
      ) : markdown && !asSent ? (
        <Markdown text={text} fallback={plain} />
      ) : (
        plain
      )}
    </Card>
  );
}

function BinaryBlock({ block }: { block: BlockOf<'binary'> }) {
  const [broken, setBroken] = useState(false);
  const { base64, mimeType = '', bytes } = block;
  const medium = /^(image|audio)\/[\w.+-]+/.exec(mimeType);
  const source = { src: `data:${medium?.[0]};base64,${base64}`, onError: () => setBroken(true) };
  function preview() {
    if (base64 === undefined) return 'Too large to show. Its row in the log can save the whole response.';
    if (!medium) return 'Binary data with no preview. Raw shows it as base64.';
    if (broken) return `The data cannot be read as ${mimeType}.`;
    return medium[1] === 'image' ? (
      <img alt="Image in the result" {...source} />
    ) : (
      <audio controls aria-label="Audio in the result" {...source} />
    );
  }
  return (
    <Card block={block} kind={formatBytes(bytes)}>
      <div className={styles.media}>{preview()}</div>
    </Card>
  );
}

export function Block({ block }: { block: ContentBlock }) {
  switch (block.type) {
    case 'text':
    case 'unknown':
      return <TextBlock block={block} />;
    case 'binary':
      return <BinaryBlock block={block} />;
    case 'link':
      return (
        <Card block={block} kind="Resource link" actions={<CopyButton text={block.uri} label="Copy the URI" />}>
          <div className={styles.prose}>
            <p>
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
