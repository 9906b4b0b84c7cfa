import { useEffect, useState } from 'react';
import type { ReportSubject, SecretReport } from '#shared/api/secrets';
import { errorMessage } from '#shared/format';
import { engine } from '../engine';
import { cancelOperation, runOperation } from '../operations';
import { useEngineQuery } from '../queries';
import { inShownOrder, withState } from './report';

/** Resolves to `undefined` if it is cancelled, or replaced by a later one. */
export function runReport(subject: ReportSubject): Promise<SecretReport | undefined> {
  cancelOperation('report');
  return runOperation('report', 'Looking for secrets', () => engine.reportSecrets(subject));
}

export interface Review {
  /** It stays while a choice is looked into, and goes with its subject. */
  report: SecretReport | undefined;
  status: 'loading' | 'done' | 'cancelled' | 'failed';
  /** Why the report failed, or else the last choice. */
  error: string | undefined;
  /** Counts the choices that the engine has taken, after each of which masked text is out of date. */
  choices: number;
  /** A choice is on its way to the engine. */
  choosing: boolean;
  choose: (id: string, secret: boolean) => void;
  retry: () => void;
}

/** Keeps a report of `subject` for as long as it is mounted. `first` is one that was asked for beforehand. */
export function useReview(subject: ReportSubject, first?: Promise<SecretReport | undefined>): Review {
  const of = JSON.stringify(subject);
  const [shown, setShown] = useState<{ of: string; report: SecretReport }>();
  const [choices, setChoices] = useState(0);
  const [retries, setRetries] = useState(0);
  const [pending, setPending] = useState(0);
  const [refusal, setRefusal] = useState<{ of: string; message: string }>();

  const { data, error, loading } = useEngineQuery(['reportSecrets', of, choices, retries], async () => {
    const next = await (first && choices + retries === 0 ? first : runReport(subject));
    if (next) setShown((before) => ({ of, report: before?.of === of ? inShownOrder(before.report, next) : next }));
    return next;
  });
  useEffect(() => () => cancelOperation('report'), []);

  async function choose(id: string, secret: boolean) {
    setRefusal(undefined);
    setPending((count) => count + 1);
    try {
      await engine.chooseSecret(id, secret);
      // The row answers at once, since the next report may take seconds.
      setShown((before) => before && { ...before, report: withState(before.report, id, secret ? 'masked' : 'plain') });
      setChoices((count) => count + 1);
    } catch (failure) {
      setRefusal({ of, message: errorMessage(failure) });
    }
    setPending((count) => count - 1);
  }

  const ending = error === undefined ? (data ? 'done' : 'cancelled') : 'failed';
  return {
    report: shown?.of === of ? shown.report : undefined,
    status: loading ? 'loading' : ending,
    error: (loading ? undefined : error) ?? (refusal?.of === of ? refusal.message : undefined),
    choices,
    choosing: pending > 0,
    choose: (id, secret) => void choose(id, secret),
    retry: () => setRetries((count) => count + 1),
  };
}
