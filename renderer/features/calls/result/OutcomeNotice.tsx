import { CircleCheck, FileWarning, Unplug, Wrench } from 'lucide-react';
import type { Outcome } from '#shared/api/calls';
import type { Validation } from '#shared/schema/validation';
import { clip } from '#shared/format';
import { ERROR_CODE } from '#shared/wire/revisions';
import { Notice } from '../../../ui';
import styles from './result.module.css';
import { RequiredVisits } from './RequiredVisits';

const SHOWN_PROBLEMS = 20;
const SHOWN_CHARS = 10_000;

const REQUEST_FAULTS: Record<number, string> = {
  [-32700]: 'The server blames the request: it could not parse the JSON.',
  [-32600]: 'The server blames the request: it is not valid JSON-RPC.',
  [-32601]: 'The server does not have this method.',
  [-32602]: 'The server blames the request. Check the name and the arguments.',
  [-32002]: 'The server has no resource with this URI.',
  [-32603]: 'The fault is inside the server. Look for its stderr in the log.',
};

function ValidationNotice({ validation }: { validation: Validation }) {
  switch (validation.state) {
    case 'valid':
      return (
        <p className={styles.valid}>
          <CircleCheck /> Matches outputSchema
        </p>
      );
    case 'unchecked':
      return <Notice tone="neutral" title="Not checked against outputSchema" message={validation.reason} />;
    case 'invalid':
      return (
        <Notice
          tone="warning"
          icon={FileWarning}
          title="The result breaks the tool’s outputSchema"
          failure={{
            message: 'The server is at fault, and a strict client would refuse this result.',
            output: validation.problems
              .slice(0, SHOWN_PROBLEMS)
              .map(({ pointer, message }) => `${pointer} ${message}`.trim())
              .join('\n'),
          }}
        />
      );
  }
}

/** Says how a call ended, and whose fault it is if it ended badly. */
export function OutcomeNotice({ outcome }: { outcome: Outcome }) {
  switch (outcome.type) {
    case 'pending':
      return <Notice tone="neutral" title="Waiting for the server" />;
    case 'sent':
      return (
        <Notice tone="success" title="Sent">
          This message gets no answer.
        </Notice>
      );
    case 'no-answer':
      if (outcome.instead === 'unusable')
        return <Notice icon={FileWarning} title="Unusable answer" failure={outcome.failure} />;
      if (outcome.instead)
        return <Notice title={`The server answered HTTP ${outcome.instead}`} failure={outcome.failure} />;
      return <Notice tone="neutral" icon={Unplug} title="No answer" failure={outcome.failure} />;
    case 'protocol-error':
      if (outcome.code === ERROR_CODE.urlElicitationRequired)
        return <RequiredVisits message={clip(outcome.message, SHOWN_CHARS)} data={outcome.data?.text ?? ''} />;
      return (
        <Notice
          title={`Protocol error ${outcome.code ?? ''}`}
          failure={{
            message: clip(outcome.message, SHOWN_CHARS),
            output: outcome.data && clip(outcome.data.text, SHOWN_CHARS),
            hint:
              outcome.hint ??
              REQUEST_FAULTS[outcome.code ?? 0] ??
              'The server answered with a JSON-RPC error in place of a result.',
          }}
        />
      );
    case 'result':
      return (
        <>
          {outcome.isError && (
            <Notice icon={Wrench} title="The tool reported an error">
              The protocol worked. The tool set isError, and a model would read what follows.
            </Notice>
          )}
          {outcome.validation && <ValidationNotice validation={outcome.validation} />}
        </>
      );
  }
}
