import type { AuthPrompt, AuthStep } from '#shared/api/auth';
import type { Failure } from '#shared/api/servers';
import { errorMessage } from '#shared/format';
import { asArray, asString, dig } from '#shared/json/value';
import type { AuthSettings, TargetOf } from '#shared/servers/config';
import type { Recorder } from '../../recording/recorder';
import { excerpt, failed, FailureError } from '../../system/failure';
import type { GrantStore } from './grant-store';

export interface AttemptHost {
  recorder: Recorder;
  target: TargetOf<'url'>;
  settings: AuthSettings;
  store: GrantStore;
  timeoutMs: number;
  /** Whether a person is there to be asked. */
  attended: boolean;
  onChange(): void;
}

const OAUTH_HINTS: Partial<Record<string, string>> = {
  invalid_client: 'Check the client ID and its secret or key.',
  unauthorized_client: 'Allow this kind of grant for the client at the authorization server.',
  unsupported_grant_type: 'Choose another way to sign in.',
  invalid_scope: 'Set a scope that this client may have.',
  invalid_target: 'Set the resource that the authorization server knows this server by.',
  invalid_grant: 'What was presented has expired, was used already, or is meant for someone else.',
};

const PASSING_CODES = ['server_error', 'temporarily_unavailable', 'slow_down', 'too_many_requests', 'use_dpop_nonce'];
const FINAL_CODES = ['invalid_grant', 'invalid_client', 'unauthorized_client'];

const oauthCodeOf = (error: unknown): string | undefined =>
  error instanceof Error && error.name === 'OAuthError' ? asString(dig(error, 'code')) : undefined;

function explain(error: unknown): Failure {
  if (error instanceof FailureError) return error.failure;
  // Its message would quote a piece of the body, too short to be recognised as a secret.
  if (error instanceof SyntaxError) return { message: 'The answer is not JSON.', hint: 'Look at it in the log.' };
  const issue = asArray(dig(error, 'issues'))[0];
  if (issue)
    return {
      message: `The answer is malformed at "${String(dig(issue, 'path'))}": ${asString(dig(issue, 'message'))}`,
    };
  const code = oauthCodeOf(error);
  const said = errorMessage(error).replace(/Invalid OAuth error response:.*/s, 'the answer is not an OAuth error.');
  if (!code) return { message: said };
  return {
    message: `The authorization server answered ${code}${said && said !== code ? `: ${said}` : '.'}`,
    hint: OAUTH_HINTS[code],
  };
}

/** A step that failed, with its secrets masked. */
export class StepError extends FailureError {
  constructor(
    failure: Failure,
    private readonly oauthCode?: string,
  ) {
    super(failure);
  }

  /** The authorization server said no. After an outage, by contrast, the same request may succeed. */
  get refused(): boolean {
    return !!this.oauthCode && !PASSING_CODES.includes(this.oauthCode);
  }

  /** It said that the grant or its client is no good, which alone is a reason to delete one. */
  get final(): boolean {
    return FINAL_CODES.includes(this.oauthCode ?? '');
  }
}

/** One sign-in, refresh or sign-out: its steps, and what it asks of the person. */
export class Attempt {
  readonly steps: AuthStep[] = [];
  prompt: AuthPrompt | undefined;
  answerConsent: ((allow: boolean) => void) | undefined;
  readonly #cancelled = new AbortController();
  readonly signal = this.#cancelled.signal;

  constructor(readonly host: AttemptHost) {}

  cancel(): void {
    this.#cancelled.abort(failed('The sign-in was cancelled.'));
  }

  readonly addRow = (row: number): void => {
    this.steps.at(-1)?.rows.push(row);
    this.host.onChange();
  };

  note(message: string): void {
    this.addRow(this.host.recorder.record({ type: 'event', event: 'note', message }));
  }

  /** Adds a step that has failed already. */
  fail(title: string, failure: Failure): StepError {
    return this.#failed(this.#begin(title), new FailureError(failure));
  }

  #begin(title: string): AuthStep {
    const step: AuthStep = { title, state: 'running', rows: [] };
    this.steps.push(step);
    this.host.onChange();
    return step;
  }

  #end(step: AuthStep, state: 'done' | 'failed', reason: string): void {
    Object.assign(step, { state, reason: excerpt(reason, 600, this.host.recorder.vault.mask) });
    this.note(`${step.title}${state === 'failed' ? ' failed' : ''}: ${step.reason}`);
  }

  #failed(step: AuthStep, error: unknown): StepError {
    const { message, hint } = explain(error);
    step.hint = hint && this.host.recorder.vault.mask(hint);
    this.#end(step, 'failed', message);
    return new StepError(
      { message: `Authorization stopped at "${step.title}". ${step.reason}`, hint: step.hint },
      oauthCodeOf(error),
    );
  }

  async step<Result>(title: string, work: () => Promise<Result>, outcome: (result: Result) => string): Promise<Result> {
    this.signal.throwIfAborted();
    const step = this.#begin(title);
    try {
      const result = await work();
      this.#end(step, 'done', outcome(result));
      return result;
    } catch (error) {
      throw this.#failed(step, this.signal.aborted ? this.signal.reason : error);
    }
  }

  /** Shows `prompt` until `answer` settles or the attempt is cancelled. */
  async ask<Answer>(prompt: AuthPrompt, answer: Promise<Answer>): Promise<Answer> {
    this.signal.throwIfAborted();
    const cancelled = new Promise<never>((_resolve, reject) =>
      this.signal.addEventListener('abort', () => reject(this.signal.reason as Error)),
    );
    this.prompt = prompt;
    this.host.onChange();
    try {
      return await Promise.race([answer, cancelled]);
    } finally {
      this.prompt = undefined;
      this.host.onChange();
    }
  }
}
