import { useMemo, useState } from 'react';
import { plural } from '#shared/format';
import { prettyJson } from '#shared/json/layout';
import { stringAt, entriesAt, itemsAt, textAt } from '#shared/json/spans';
import { Button, offerUndo, PaneBody, PaneFooter, Tabs, TextArea } from '../../ui';
import { answerCommand } from './commands';
import { shown, type QuestionProps } from './params';
import styles from './questions.module.css';

const VIEWS = [
  { id: 'text', label: 'Text' },
  { id: 'json', label: 'JSON' },
] as const;

const SHOWN_ITEMS = 50;
const SHOWN_APART = new Set<unknown>(['messages', 'systemPrompt', 'tools', '_meta']);
const REFUSAL = { error: JSON.stringify({ code: -1, message: 'User rejected sampling request' }) };

const resultText = (content: object, stopReason: string) =>
  JSON.stringify({ role: 'assistant', content, model: 'wirelens-manual', stopReason });
const textResult = (text: string) => resultText({ type: 'text', text }, 'endTurn');
const toolUseResult = (name: string | undefined) =>
  resultText([{ type: 'tool_use', id: `call_${crypto.randomUUID().slice(0, 8)}`, name, input: {} }], 'toolUse');

function blockText(block: string): string {
  const type = stringAt(block, 'type');
  if (type === 'image' || type === 'audio') return `[${type}: ${stringAt(block, 'mimeType')}]`;
  return (type === 'text' ? stringAt(block, 'text') : undefined) ?? block;
}

function contentText(message: string): string {
  const content = textAt(message, 'content') ?? '';
  return (content.startsWith('[') ? itemsAt(content) : [content]).map(blockText).join('\n');
}

function Prompt({ params, onUse }: { params: string; onUse: (tool: string | undefined) => void }) {
  const { system, messages, tools, limits } = useMemo(
    () => ({
      system: stringAt(params, 'systemPrompt'),
      messages: itemsAt(params, 'messages').map((each) => [stringAt(each, 'role'), contentText(each)]),
      tools: itemsAt(params, 'tools'),
      limits: entriesAt(params).filter(([key]) => !SHOWN_APART.has(key)),
    }),
    [params],
  );
  const leftOut = [messages, tools, limits].reduce((sum, { length }) => sum + Math.max(length - SHOWN_ITEMS, 0), 0);
  return (
    <>
      <dl className={styles.prompt}>
        {[...(system === undefined ? [] : [['system', system]]), ...messages.slice(-SHOWN_ITEMS)].map(
          ([role, text], index) => (
            <div key={index}>
              <dt>{shown(role)}</dt>
              <dd className={styles.text}>{shown(text)}</dd>
            </div>
          ),
        )}
        {tools.slice(0, SHOWN_ITEMS).map((tool, index) => (
          <div key={index}>
            <dt>tool</dt>
            <dd>
              <details>
                <summary>{shown(stringAt(tool, 'name'))}</summary>
                <pre className={styles.text}>{shown(prettyJson(shown(tool)))}</pre>
              </details>
            </dd>
            <Button size="small" onClick={() => onUse(stringAt(tool, 'name'))}>
              Use
            </Button>
          </div>
        ))}
      </dl>
      <p className={styles.limits}>
        {shown(
          limits
            .slice(0, SHOWN_ITEMS)
            .map((limit) => limit.join(' '))
            .join(' · '),
        )}
        {leftOut > 0 && ` · The log has ${plural(leftOut, 'more item')}.`}
      </p>
    </>
  );
}

/** No model is called: the person writes what one would say. */
export function SamplingQuestion({ question: { params }, onAnswer }: QuestionProps) {
  const [view, setView] = useState<'text' | 'json'>('text');
  const [text, setText] = useState('');
  const [typedJson, setJson] = useState<string>();
  const json = typedJson ?? prettyJson(textResult(text));
  const asText = view === 'text';
  function replyWithTool(name: string | undefined) {
    if (typedJson) offerUndo('The reply was replaced.', () => setJson(typedJson));
    setJson(prettyJson(toolUseResult(name)));
    setView('json');
  }
  return (
    <>
      <PaneBody>
        <Prompt params={params} onUse={replyWithTool} />
      </PaneBody>
      <div className={styles.reply}>
        <TextArea
          mono={!asText}
          aria-label={asText ? 'Reply' : 'Reply as JSON'}
          placeholder="Write what the model would say"
          value={asText ? text : json}
          onText={asText ? setText : setJson}
        />
      </div>
      <PaneFooter>
        <Button
          command={answerCommand.id}
          variant="primary"
          onClick={() => onAnswer({ result: asText ? textResult(text) : json })}
        >
          Send reply
        </Button>
        <Button onClick={() => onAnswer(REFUSAL)}>Refuse</Button>
        <div className={styles.aside}>
          <Tabs label="Reply view" tabs={VIEWS} value={view} onChange={setView} />
        </div>
      </PaneFooter>
    </>
  );
}
