import type { Answer, OpenQuestion, Question } from '#shared/api/protocol';
import { compactJson } from '#shared/json/layout';
import { syntaxProblem } from '#shared/json/syntax';
import { limits } from '#shared/limits';
import type { Vault } from '../../recording/masking/vault';

const TOO_MANY: Answer = {
  error: JSON.stringify({ code: -32603, message: `${limits.openQuestions} requests already wait for the user.` }),
};

/** The servers' questions that wait for the person. */
export class Questions {
  readonly #open = new Map<string, { state: OpenQuestion; settle(answer?: Answer): void }>();

  constructor(private readonly host: { vault: Vault; onChange: () => void }) {}

  ask(serverId: string, { method, params }: Question, withdrawn: AbortSignal): Promise<Answer | undefined> {
    if (withdrawn.aborted) return Promise.resolve(undefined);
    if (this.#open.size >= limits.openQuestions) return Promise.resolve(TOO_MANY);
    return new Promise((resolve) => {
      const id = crypto.randomUUID();
      const withdraw = () => settle();
      const settle = (answer?: Answer) => {
        withdrawn.removeEventListener('abort', withdraw);
        this.#open.delete(id);
        this.host.onChange();
        resolve(answer);
      };
      withdrawn.addEventListener('abort', withdraw);
      this.#open.set(id, { state: { id, serverId, method, params: this.host.vault.maskJson(params) }, settle });
      this.host.onChange();
    });
  }

  answer(id: string, answer: Answer): void {
    const question = this.#open.get(id);
    if (!question) throw new Error('The server no longer waits for this answer.');
    const text = 'result' in answer ? answer.result : answer.error;
    const problem = syntaxProblem(text);
    if (problem) throw new Error(`The answer is not valid JSON: ${problem}.`);
    const filled = this.host.vault.forServer(question.state.serverId).fillJson(compactJson(text));
    question.settle('result' in answer ? { result: filled } : { error: filled });
  }

  states(): OpenQuestion[] {
    return Array.from(this.#open.values(), ({ state }) => state);
  }
}
