import { BookmarkPlus, Play, Repeat, WandSparkles } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { Entry, ServerState } from '#shared/api/servers';
import type { RepeatPlan } from '#shared/api/stats';
import { completionParams, ENTRY_METHODS, entryForm, paramsOf, uriOf, type EntryForm } from '#shared/entries/form';
import { exampleValue } from '#shared/forms/example';
import { initialValue } from '#shared/forms/initial';
import { prettyJson } from '#shared/json/layout';
import { dig } from '#shared/json/value';
import { limits } from '#shared/limits';
import { NEWEST_LEGACY_REVISION } from '#shared/wire/revisions';
import { KINDS } from '../../state/entries/kinds';
import { Slot } from '../../state/feature';
import { entryId, replaceDraft, setDraft, useWindowState, type EntryRef } from '../../state/window-state';
import { engine, useWorkspace } from '../../state/engine';
import {
  Badge,
  Checkbox,
  CodeEditor,
  IconButton,
  Notice,
  PaneBody,
  PaneFooter,
  QuietButton,
  showDialog,
  Tabs,
  TextArea,
} from '../../ui';
import { ValueEditor } from '../../ui/forms/ValueEditor';
import { LongText } from '../../ui/LongText';
import { CallButton } from './CallButton';
import { exampleCommand, repeatCommand, saveCallCommand } from './commands';
import { RepeatDialog } from './RepeatDialog';
import { Running, TaskStrip } from './Running';
import { noteExpansion, startRun, type Run } from '../../state/entries/runs';
import { nameCall } from './saved/commands';
import { Subscription } from './Subscription';
import styles from './entry.module.css';

const VIEWS = [
  { id: 'form', label: 'Form' },
  { id: 'json', label: 'JSON' },
  { id: 'schema', label: 'Schema' },
] as const;

const RESOURCE_VIEWS = [
  { id: 'form', label: 'About' },
  { id: 'schema', label: 'Definition' },
] as const;

interface EntryPaneProps {
  server: ServerState;
  at: EntryRef;
  entry: Entry | undefined;
  definition: string;
  capabilities: unknown;
  run: Run;
}

function About({ name, entry, form }: { name: string; entry: Entry | undefined; form: EntryForm }) {
  return (
    <div className={styles.about}>
      <div>
        <h2>
          <code>{name}</code>
        </h2>
        {entry?.title && <strong>{entry.title}</strong>}
        {entry?.hints?.map((hint) => (
          <Badge key={hint} tone={hint === 'destructive' ? 'warning' : 'neutral'}>
            {hint}
          </Badge>
        ))}
      </div>
      {form.description && <LongText text={form.description} lines={4} />}
      {!entry && form.kind === 'resources' && <p>The server does not list this URI, but may still serve it.</p>}
    </div>
  );
}

function Definition({ json }: { json: string }) {
  const pretty = useMemo(() => prettyJson(json, limits.shownChars), [json]);
  return <CodeEditor language="json" label="Definition" value={pretty} />;
}

/** There is none while a variable is half typed. Sending then says why. */
function uriSoFar(form: EntryForm, values: string): string | undefined {
  try {
    return uriOf(form, values);
  } catch {
    return undefined;
  }
}

export function EntryPane({ server, at, entry, definition, capabilities, run }: EntryPaneProps) {
  const form = useMemo(() => entryForm(at.kind, definition), [at.kind, definition]);
  const { schema } = form;
  const untouched = useMemo(() => (schema ? initialValue(schema) : ''), [schema]);
  const { values = untouched, meta = '', asTask = false } = useWindowState(({ drafts }) => drafts[entryId(at)]) ?? {};
  const view = useWindowState(({ editorView }) => (editorView === 'json' && !schema ? 'form' : editorView));
  const [metaOpen, setMetaOpen] = useState(false);
  const showsMeta = metaOpen || meta !== '';
  const online = useWorkspace(({ lost }) => !lost) && server.status.state === 'connected';
  const uri = uriSoFar(form, values);
  // Only in 2025-11-25 does the client ask for a task, and only of a server that declares them.
  const takesTasks =
    server.revision === NEWEST_LEGACY_REVISION && dig(capabilities, 'tasks', 'requests', 'tools', 'call');
  const taskSupport = takesTasks ? form.taskSupport : undefined;

  const task = taskSupport === 'required' || (taskSupport === 'optional' && asTask);
  const params = () => paramsOf(form, { values, meta, asTask: task });

  function start(plan?: RepeatPlan) {
    if (run.running) return;
    if (at.kind === 'templates' && uri !== undefined) noteExpansion(at, uri);
    void startRun(at, params, plan);
  }

  function save() {
    const request = { serverId: at.serverId, method: ENTRY_METHODS[at.kind], params: params() };
    nameCall({ id: crypto.randomUUID(), name: at.key, ...request, created: Date.now() });
  }

  const complete = (name: string, value: string) =>
    engine.complete(at.serverId, completionParams(form, { name, value }, values, server.revision));

  const editor = schema && view !== 'schema' && (
    <div data-arguments className={view === 'json' ? styles.fill : undefined}>
      <ValueEditor
        label={at.kind === 'templates' ? 'Variables' : 'Arguments'}
        view={view}
        schema={schema}
        value={values}
        onChange={(text) => setDraft(at, { values: text })}
        validate={
          at.kind === 'tools' ? (_, json) => engine.validateArguments(at.serverId, at.key, json) : engine.validate
        }
        complete={at.kind === 'tools' ? undefined : complete}
      />
    </div>
  );

  return (
    <>
      {view !== 'form' && <h2 className="visually-hidden">{at.key}</h2>}
      <div className={styles.notices}>
        <Slot name="serverNotices" server={server} brief={run.result?.outcome.type === 'no-answer'} />
        {entry?.problem && (
          <Notice
            tone={entry.rejected ? 'danger' : 'warning'}
            title={entry.rejected ? 'Rejected: a client must not call this tool' : 'The definition is malformed'}
            message={entry.problem}
          />
        )}
      </div>
      {view === 'form' && (
        <PaneBody>
          <About name={at.key} entry={entry} form={form} />
          {editor}
        </PaneBody>
      )}
      {view === 'json' && editor}
      {view === 'schema' && <Definition json={definition} />}
      {uri !== undefined && (
        <div className={styles.strip}>
          <span>URI</span>
          <output aria-label="URI to read">
            <code>{uri}</code>
          </output>
          {dig(capabilities, 'resources', 'subscribe') === true && (
            <Subscription server={server} uri={uri} online={online} running={run.running} read={start} />
          )}
        </div>
      )}
      {showsMeta && (
        <label className={styles.strip}>
          <span>_meta</span>
          <TextArea
            mono
            rows={1}
            aria-label="_meta as JSON"
            placeholder='{"traceparent": "…"}'
            value={meta}
            onFocus={() => setMetaOpen(true)}
            onText={(text) => setDraft(at, { meta: text })}
          />
        </label>
      )}
      {run.running && run.active?.task && <TaskStrip task={run.active.task} />}
      <PaneFooter data-entry={entryId(at)}>
        <CallButton server={server} icon={Play} ready={online && !entry?.rejected} running={run.running} onSend={start}>
          {KINDS[at.kind].verb}
        </CallButton>
        {run.running ? (
          <Running at={at} progress={run.active?.progress} />
        ) : (
          (taskSupport === 'optional' || taskSupport === 'required') && (
            <Checkbox
              label="As a task"
              checked={asTask || taskSupport === 'required'}
              disabled={taskSupport === 'required'}
              onChange={(checked) => setDraft(at, { asTask: checked })}
            />
          )
        )}
        <div className={styles.aids} hidden={run.running && run.active?.progress !== undefined}>
          <IconButton
            command={repeatCommand.id}
            icon={Repeat}
            label="Repeat and measure"
            disabled={!online || entry?.rejected || run.running}
            onClick={() => showDialog(RepeatDialog, { at, hints: entry?.hints, onStart: start })}
          />
          <IconButton
            command={saveCallCommand.id}
            icon={BookmarkPlus}
            label="Save this call"
            shortcut={saveCallCommand.shortcut}
            onClick={save}
          />
          {schema && (
            <IconButton
              command={exampleCommand.id}
              icon={WandSparkles}
              label="Fill in an example"
              onClick={() => replaceDraft(at, { values: exampleValue(schema) })}
            />
          )}
          <QuietButton
            title={meta ? 'Erase _meta to hide it' : 'Edit the request’s _meta'}
            aria-pressed={showsMeta}
            onClick={() => setMetaOpen(!showsMeta)}
          >
            _meta
          </QuietButton>
          <Tabs
            label={`${KINDS[at.kind].noun} view`}
            tabs={schema ? VIEWS : RESOURCE_VIEWS}
            value={view}
            onChange={(editorView) => useWindowState.setState({ editorView })}
          />
        </div>
      </PaneFooter>
    </>
  );
}
