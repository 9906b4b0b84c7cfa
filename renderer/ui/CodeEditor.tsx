import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { clip } from '#shared/format';
import styles from './code/code.module.css';
import type { DiffContent, EditorContent, MountedEditor } from './code/editors';
import { loadEditors, type Editors } from './code/load';
import { cx } from './cx';
import { toastError } from './toast';

/** As much as the stand-in can lay out within a frame. */
const STAND_IN_CHARS = 20_000;

/** Mounts Monaco once the page has painted and is idle, and keeps it in step with `content`. */
function useMonaco<Content>(
  content: Content,
  mount: (editors: Editors, element: HTMLElement) => MountedEditor<Content>,
) {
  const ref = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<MountedEditor<Content>>();
  const create = useEffectEvent(mount);
  useEffect(() => {
    let mounted: MountedEditor<Content> | undefined;
    let wanted = true;
    async function load() {
      const editors = await loadEditors();
      if (wanted && ref.current) setEditor((mounted = create(editors, ref.current)));
    }
    const timer = setTimeout(() => void load().catch(toastError), 50);
    return () => {
      wanted = false;
      clearTimeout(timer);
      mounted?.dispose();
    };
  }, []);
  useEffect(() => editor?.show(content), [editor, content]);
  return [ref, editor !== undefined] as const;
}

interface CodeEditorProps extends EditorContent {
  className?: string;
}

/** Fills its parent, which must give it a height. Without `onChange` it is read-only. */
export function CodeEditor({ className, ...content }: CodeEditorProps) {
  const { value, label, onChange } = content;
  const standIn = useRef<HTMLTextAreaElement>(null);
  const [ref, ready] = useMonaco<EditorContent>(content, (editors, element) => {
    const box = standIn.current === document.activeElement ? standIn.current : null;
    return editors.mountEditor(element, content, box ? [box.selectionStart, box.selectionEnd] : undefined);
  });
  return (
    <div className={cx(styles.frame, className)} data-editor={label} data-editable={onChange && true}>
      <div ref={ref} className={styles.editor} />
      {!ready &&
        (onChange ? (
          <textarea
            ref={standIn}
            className={styles.standIn}
            aria-label={label}
            spellCheck={false}
            value={value}
            onChange={(event) => onChange(event.target.value)}
          />
        ) : (
          <pre tabIndex={0} className={styles.standIn}>
            {clip(value, STAND_IN_CHARS)}
          </pre>
        ))}
    </div>
  );
}

export function CodeDiff(content: DiffContent) {
  const [ref, ready] = useMonaco<DiffContent>(content, (editors, element) => editors.mountDiff(element, content));
  return (
    <div className={styles.frame} data-editor={content.label}>
      <div ref={ref} className={styles.editor} />
      {!ready && (
        <pre tabIndex={0} className={styles.standIn}>
          {clip(content.modified, STAND_IN_CHARS)}
        </pre>
      )}
    </div>
  );
}
