import { Play } from 'lucide-react';
import { useMemo } from 'react';
import type { Entry, ServerState } from '#shared/api/servers';
import { clip } from '#shared/format';
import { initialValue } from '#shared/forms/initial';
import { objectText } from '#shared/json/edit';
import { compactJson } from '#shared/json/layout';
import { textAt } from '#shared/json/spans';
import { syntaxProblem } from '#shared/json/syntax';
import { asString, tryParse } from '#shared/json/value';
import { entryId, setDraft, useDesk, type EntryRef } from '../desk/store';
import { useLink } from '../engine';
import { ValueEditor } from '../forms/ValueEditor';
import { ConnectionNotice } from '../servers/status';
import { Badge, Button, CodeEditor, Notice, PaneBody, PaneHeader, Tabs, toastError } from '../ui';
import { callCommand, cancelCommand } from './commands';
import { cancelRun, refuse, startRun, type Run } from './runs';
import styles from './tool.module.css';

const VIEWS = [
  { id: 'form', label: 'Form' },
  { id: 'json', label: 'JSON' },
  { id: 'schema', label: 'Schema' },
] as const;

const DESCRIPTION_CHARS = 10_000;

interface ToolPaneProps {
  server: ServerState;
  at: EntryRef;
  entry: Entry;
  definition: string;
  prettyDefinition: string;
  run: Run;
}

function Progress({ progress }: Pick<Run, 'progress'>) {
  const amount = progress && (progress.total ? `${progress.progress} of ${progress.total}` : progress.progress);
  return (
    <div className={styles.progress}>
      <progress aria-label="Progress" max={progress?.total} value={progress?.total ? progress.progress : undefined} />
      <span>
        {amount} {progress?.message}
      </span>
    </div>
  );
}

export function ToolPane({ server, at, entry, definition, prettyDefinition, run }: ToolPaneProps) {
  const view = useDesk((desk) => desk.editorView);
  const lost = useLink((link) => link.lost);
  const tool = useMemo(() => {
    const schema = textAt(definition, 'inputSchema') ?? '{"type":"object"}';
    const description = asString(tryParse(textAt(definition, 'description') ?? ''));
    return { schema, description, name: textAt(definition, 'name'), untouched: initialValue(schema) };
  }, [definition]);
  const draft = useDesk(({ drafts }) => drafts[entryId(at)]) ?? tool.untouched;

  function call() {
    if (run.running) return;
    const problem = draft.trim() && syntaxProblem(draft);
    if (problem) return refuse(at, `The arguments are not valid JSON: ${problem}.`);
    void startRun(at, {
      method: 'tools/call',
      params: objectText({ name: tool.name, arguments: compactJson(draft) || undefined }),
    });
  }

  const editor = view !== 'schema' && (
    <div data-arguments className={view === 'json' ? styles.fill : undefined}>
      <ValueEditor
        label="Arguments"
        view={view}
        schema={tool.schema}
        value={draft}
        onChange={(text) => setDraft(at, text)}
      />
    </div>
  );

  return (
    <>
      <PaneHeader
        title={<code>{at.key}</code>}
        actions={
          <Tabs
            label="Tool view"
            tabs={VIEWS}
            value={view}
            onChange={(editorView) => useDesk.setState({ editorView })}
          />
        }
      />
      <div className={styles.notices}>
        <ConnectionNotice server={server} />
        {entry.problem && (
          <Notice
            tone={entry.rejected ? 'danger' : 'warning'}
            title={entry.rejected ? 'Rejected: a client must not call this tool' : 'The definition is malformed'}
            failure={{ message: entry.problem }}
          />
        )}
      </div>
      {view === 'form' && (
        <PaneBody>
          <div className={styles.about}>
            <div>
              {entry.title && <strong>{entry.title}</strong>}
              {entry.hints?.map((hint) => (
                <Badge key={hint} tone={hint === 'destructive' ? 'warning' : 'neutral'}>
                  {hint}
                </Badge>
              ))}
            </div>
            {tool.description && <p>{clip(tool.description, DESCRIPTION_CHARS)}</p>}
          </div>
          {editor}
        </PaneBody>
      )}
      {view === 'json' && editor}
      {view === 'schema' && <CodeEditor language="json" label="Definition" value={prettyDefinition} />}
      <div className={styles.footer}>
        <Button
          id={callCommand.id}
          variant="primary"
          icon={Play}
          shortcut={callCommand.shortcut}
          disabled={lost || entry.rejected || server.status.state !== 'connected'}
          aria-disabled={run.running || undefined}
          onClick={call}
        >
          Call
        </Button>
        {run.running && (
          <div className={styles.running}>
            <Button id={cancelCommand.id} onClick={() => void cancelRun(at).catch(toastError)}>
              Cancel
            </Button>
            <Progress progress={run.progress} />
          </div>
        )}
      </div>
    </>
  );
}
