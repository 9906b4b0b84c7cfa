import { Send, WandSparkles } from 'lucide-react';
import { useEffect } from 'react';
import type { ServerState } from '#shared/api/servers';
import { compactJson } from '#shared/json/layout';
import { syntaxProblem } from '#shared/json/syntax';
import { useWorkspace } from '../../../state/engine';
import { useRun } from '../../../state/entries/runs';
import { Slot } from '../../../state/feature';
import { CallButton } from '../CallButton';
import { CancelButton } from '../Running';
import { Button, CodeEditor, Pane, PaneHeader, Select, TextArea, TextInput, toastError, PaneFooter } from '../../../ui';
import { Split } from '../../../ui/Split';
import { composerId, regenerate, saveDraft, send, useDraft } from './actions';
import { Answer } from './Answer';
import styles from './composer.module.css';
import type { Draft } from './draft';
import { templateBody, templatesFor } from './templates';

interface DraftProps {
  draft: Draft;
  onChange: (draft: Draft) => void;
}

function HttpHead({ draft, draft: { http }, onChange }: DraftProps) {
  return (
    http && (
      <div className={styles.head}>
        <TextInput
          mono
          aria-label="HTTP method"
          value={http.method}
          onText={(method) => onChange({ ...draft, http: { ...http, method } })}
        />
        <TextArea
          mono
          aria-label="Headers"
          placeholder="Name: value"
          wrap="off"
          value={http.headers}
          onText={(headers) => onChange({ ...draft, http: { ...http, headers } })}
        />
      </div>
    )
  );
}

function BodyNote({ draft, onChange, stdio }: DraftProps & { stdio: boolean }) {
  const problem = draft.body.trim() && syntaxProblem(draft.body);
  if (problem) return <p className={styles.note}>Not JSON: {problem}. It will be sent as it is.</p>;
  return (
    stdio &&
    draft.body.includes('\n') && (
      <p className={styles.note}>
        Over stdio, each line is a message of its own.
        <Button size="small" onClick={() => onChange({ body: compactJson(draft.body) })}>
          Join the lines
        </Button>
      </p>
    )
  );
}

function Editor({ server, running }: { server: ServerState; running: boolean }) {
  const { id: serverId, name, target } = server.config;
  const saved = useDraft(serverId);
  const lost = useWorkspace((workspace) => workspace.lost);
  const live = server.status.state === 'connected' && !lost;
  const needsStart = live && !saved;
  useEffect(() => {
    if (needsStart) regenerate(serverId, templateBody('tools/list')).catch(toastError);
  }, [needsStart, serverId]);
  const draft = { body: saved?.body ?? '', http: target.kind === 'url' ? saved?.http : undefined };
  const onChange = (changed: Draft) => saveDraft(serverId, changed);
  const rewrite = (body: string) => void regenerate(serverId, body).catch(toastError);
  const templates = templatesFor(server.revision);
  return (
    <>
      <PaneHeader
        title={`Raw message to ${name}`}
        actions={
          <Select
            aria-label="Start from a template"
            className={styles.templates}
            value=""
            disabled={!live}
            options={Object.keys(templates)}
            onChange={(method) => rewrite(templateBody(method, templates[method]))}
          >
            <option value="" hidden>
              Template
            </option>
          </Select>
        }
      />
      <Slot name="serverNotices" server={server} />
      <HttpHead draft={draft} onChange={onChange} />
      <CodeEditor language="json" label="Body" value={draft.body} onChange={(body) => onChange({ ...draft, body })} />
      <BodyNote draft={draft} onChange={onChange} stdio={target.kind === 'stdio'} />
      <PaneFooter>
        <CallButton
          server={server}
          icon={Send}
          ready={live && saved !== undefined}
          running={running}
          onSend={() => void send(serverId, draft)}
        >
          Send
        </CallButton>
        {running && <CancelButton callId={composerId(serverId)} />}
        <Button
          variant="ghost"
          icon={WandSparkles}
          title="Write a fresh id, _meta and headers that agree with the body"
          disabled={!live}
          onClick={() => rewrite(draft.body)}
        >
          Regenerate
        </Button>
      </PaneFooter>
    </>
  );
}

export default function Composer({ server }: { server: ServerState }) {
  const run = useRun(composerId(server.config.id));
  return (
    <Split id="composer" label="Resize the composer" defaultSize="55%" minSize="16rem">
      <Pane label="Composer">
        <Editor server={server} running={run.running} />
      </Pane>
      <Pane label="Result">
        <Answer run={run} />
      </Pane>
    </Split>
  );
}
