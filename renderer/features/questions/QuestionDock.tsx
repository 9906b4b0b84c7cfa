import { ChevronDown, ChevronLeft, ChevronRight, ChevronUp, MessageCircleQuestion } from 'lucide-react';
import { useState } from 'react';
import type { Answer, OpenQuestion } from '#shared/api/protocol';
import { errorMessage } from '#shared/format';
import { stringAt } from '#shared/json/spans';
import { engine, useWorkspace } from '../../state/engine';
import { useServer } from '../../state/servers';
import { IconButton, Notice, PaneBoundary, PaneHeader, useEnlargeable } from '../../ui';
import { questionDock, useFolded } from './commands';
import { FormQuestion, UrlQuestion } from './Elicitation';
import styles from './questions.module.css';
import { SamplingQuestion } from './Sampling';

function kindOf({ method, params }: OpenQuestion) {
  if (method === 'sampling/createMessage') return { View: SamplingQuestion, wish: 'asks for a model’s reply' };
  if (stringAt(params, 'mode') === 'url') return { View: UrlQuestion, wish: 'asks you to open a page' };
  return { View: FormQuestion, wish: 'asks for input' };
}

function Question({ question }: { question: OpenQuestion }) {
  const [problem, setProblem] = useState<string>();
  const { View } = kindOf(question);
  // The call's result may come before the engine's next state, and Mod+Enter must not find this question still here.
  const dismiss = () =>
    useWorkspace.setState(({ questions }) => ({ questions: questions.filter(({ id }) => id !== question.id) }));
  const onAnswer = (answer: Answer) =>
    void engine.answer(question.id, answer).then(dismiss, (error: unknown) => setProblem(errorMessage(error)));
  return (
    <>
      {problem && <Notice className={styles.problem} title="Nothing was sent" message={problem} />}
      <View question={question} onAnswer={onAnswer} />
    </>
  );
}

/** Lies over the result that waits for the answer, and leaves the log free. */
export default function QuestionDock({ questions }: { questions: OpenQuestion[] }) {
  const [chosenId, choose] = useState<string>();
  const foldedId = useFolded();
  const question = questions.find(({ id }) => id === chosenId) ?? questions[0];
  const asker = useServer(question?.serverId);
  const { attributes } = useEnlargeable();
  if (!question) return null;
  const at = questions.indexOf(question);
  const folded = foldedId === question.id;
  const step = (by: number) => choose(questions.at((at + by) % questions.length)?.id);
  return (
    <section
      ref={questionDock}
      aria-label="Question"
      data-pane
      tabIndex={-1}
      className={styles.dock}
      data-folded={folded}
      {...attributes}
    >
      <PaneHeader
        actions={
          <>
            {questions.length > 1 && (
              <>
                <IconButton data-repeats icon={ChevronLeft} label="Previous question" onClick={() => step(-1)} />
                <span className={styles.place}>
                  {at + 1} of {questions.length}
                </span>
                <IconButton data-repeats icon={ChevronRight} label="Next question" onClick={() => step(1)} />
              </>
            )}
            <IconButton
              icon={folded ? ChevronDown : ChevronUp}
              label={folded ? 'Show the question' : 'Fold the question away'}
              onClick={() => useFolded.setState(folded ? undefined : question.id, true)}
            />
          </>
        }
      >
        <MessageCircleQuestion />
        <h2 title={asker?.config.name}>
          <span role="alert">
            {asker?.config.name} {kindOf(question).wish}
          </span>
        </h2>
      </PaneHeader>
      {/* Each stays mounted, so that a look at another loses nothing typed. */}
      {questions.map((each) => (
        <div key={each.id} data-question className={styles.question} hidden={folded || each !== question}>
          <PaneBoundary name="This question">
            <Question question={each} />
          </PaneBoundary>
        </div>
      ))}
    </section>
  );
}
