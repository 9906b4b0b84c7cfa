import { FileInput, Play, Settings2 } from 'lucide-react';
import { useId, useState } from 'react';
import { errorMessage } from '#shared/format';
import type { ServerConfig } from '#shared/servers/config';
import { looksLikeConfig, newServer, parseTarget } from '#shared/servers/target';
import { withTypedVariables } from '#shared/servers/variables';
import { connect } from '../../../state/servers';
import { openImport } from '../library/dialogs';
import { openSettings } from '../settings/open';
import { Button, IconButton, TextArea, toastError } from '../../../ui';
import styles from './connect.module.css';

/** The one box. `onDone` is told when the person has gone on to a connection or to its settings. */
export function ConnectBox({ onDone }: { onDone?: () => void }) {
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<string>();
  const problemId = useId();

  function start(config: ServerConfig) {
    connect(config).catch(toastError);
    onDone?.();
  }

  function review(config: ServerConfig) {
    openSettings(config);
    onDone?.();
  }

  function startImport(pasted?: string) {
    onDone?.();
    openImport(pasted === undefined ? undefined : { text: pasted });
  }

  function read(next: (config: ServerConfig) => void) {
    try {
      if (looksLikeConfig(text)) startImport(text);
      else next(withTypedVariables(newServer(parseTarget(text))));
    } catch (error) {
      setProblem(errorMessage(error));
    }
  }

  return (
    <div className={styles.connect}>
      <div className={styles.box}>
        <TextArea
          mono
          autoFocus
          rows={1}
          aria-label="Command, URL or config JSON"
          placeholder="Command, URL or config JSON"
          aria-invalid={problem !== undefined}
          aria-describedby={problemId}
          value={text}
          onText={(typed) => {
            setText(typed);
            setProblem(undefined);
          }}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            read(start);
          }}
        />
        <IconButton
          icon={Settings2}
          size="medium"
          label="Settings before connecting"
          onClick={() => (text.trim() ? read(review) : review(newServer({ kind: 'stdio', command: '' }, {}, '')))}
        />
        <Button variant="primary" onClick={() => read(start)}>
          Connect
        </Button>
      </div>
      <p id={problemId} className={styles.hint} role={problem && 'alert'}>
        {problem ?? (
          <>
            Such as <code>node server.js</code>, <code>uv run server.py</code> or <code>localhost:8000/mcp</code>
          </>
        )}
      </p>
      <button type="button" className={styles.choice} onClick={() => start(newServer({ kind: 'demo' }))}>
        <Play />
        <strong>Try the demo</strong>
        <span>A task tracker that runs in memory. Nothing to install.</span>
      </button>
      <button type="button" className={styles.choice} onClick={() => startImport()}>
        <FileInput />
        <strong>Import servers</strong>
        <span>From Claude, VS Code, Cursor, Windsurf, Zed, Codex or Gemini CLI.</span>
      </button>
    </div>
  );
}
