import { ExternalLink } from 'lucide-react';
import { useState } from 'react';
import { isWebUrl } from '#shared/api/host';
import { initialValue } from '#shared/forms/initial';
import { objectText, quote } from '#shared/json/edit';
import { stringAt, textAt } from '#shared/json/spans';
import { engine } from '../../state/engine';
import { ValueEditor } from '../../ui/forms/ValueEditor';
import { host } from '../../state/host';
import { Button, PaneBody, Tabs, PaneFooter } from '../../ui';
import { answerCommand } from './commands';
import { Destination } from '../../ui/Destination';
import { shown, type QuestionProps } from './params';
import styles from './questions.module.css';

const VIEWS = [
  { id: 'form', label: 'Form' },
  { id: 'json', label: 'JSON' },
] as const;

const reply = (action: 'accept' | 'decline' | 'cancel', content?: string) => ({
  result: objectText({ action: quote(action), content }),
});

const Refusals = ({ onAnswer }: Pick<QuestionProps, 'onAnswer'>) => (
  <>
    <Button title="Tell the server no" onClick={() => onAnswer(reply('decline'))}>
      Decline
    </Button>
    <Button variant="ghost" title="Dismiss it without choosing" onClick={() => onAnswer(reply('cancel'))}>
      Cancel
    </Button>
  </>
);

export function FormQuestion({ question: { params }, onAnswer }: QuestionProps) {
  const schema = textAt(params, 'requestedSchema') ?? '{"type":"object"}';
  const [content, setContent] = useState(() => initialValue(schema, { optionalDefaults: true }));
  const [view, setView] = useState<'form' | 'json'>('form');
  const accept = () => onAnswer(reply('accept', content.trim() || undefined));
  const editor = (
    <ValueEditor
      label="Answer"
      view={view}
      schema={schema}
      value={content}
      onChange={setContent}
      validate={engine.validate}
    />
  );
  return (
    <>
      {view === 'json' ? (
        editor
      ) : (
        <PaneBody>
          <p className={styles.text}>{shown(stringAt(params, 'message'))}</p>
          {editor}
        </PaneBody>
      )}
      <PaneFooter>
        <Button command={answerCommand.id} variant="primary" onClick={accept}>
          Accept
        </Button>
        <Refusals onAnswer={onAnswer} />
        <div className={styles.aside}>
          <Tabs label="Answer view" tabs={VIEWS} value={view} onChange={setView} />
        </div>
      </PaneFooter>
    </>
  );
}

export function UrlQuestion({ question: { params }, onAnswer }: QuestionProps) {
  const address = stringAt(params, 'url') ?? '';
  function open() {
    host.openUrl(address);
    onAnswer(reply('accept'));
  }
  return (
    <>
      <PaneBody>
        <p className={styles.text}>{shown(stringAt(params, 'message'))}</p>
        <Destination address={address} />
      </PaneBody>
      <PaneFooter>
        <Button variant="primary" icon={ExternalLink} disabled={!isWebUrl(address)} onClick={open}>
          Open
        </Button>
        <Refusals onAnswer={onAnswer} />
        <div className={styles.aside}>
          <Button variant="ghost" onClick={() => onAnswer(reply('accept'))}>
            Accept only
          </Button>
        </div>
      </PaneFooter>
    </>
  );
}
