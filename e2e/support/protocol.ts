// Servers of each era and transport, and a person who answers their questions.
import { fromRoot, node, openEngine, serveProgram, until } from './engine';

export const MODERN = '2026-07-28';
export const LEGACY = '2025-11-25';
export const TRANSPORTS = ['stdio', 'http'];
export const EVERY_WAY = [MODERN, LEGACY].flatMap((protocol) =>
  TRANSPORTS.map((transport) => ({ protocol, transport })),
);

export const ASKING = fromRoot('e2e/servers/asking-server.mjs');
export const scripted = (revision, replies) =>
  node(fromRoot('e2e/servers/scripted-server.mjs'), JSON.stringify({ revision, replies }));

/** A Node program on stdio, or on HTTP with `httpArgs` added. */
export const targetOver = async (transport, args, httpArgs = ['--http']) =>
  transport === 'http' ? { kind: 'url', url: await serveProgram(...args, ...httpArgs) } : node(...args);

export async function connectTo(target, options) {
  const engine = openEngine();
  const { api, session, rows } = engine;
  const questions = () => session.state().questions;
  const nextQuestion = () => until(() => questions()[0]);
  return {
    ...engine,
    server: await engine.connect(target, options),
    questions,
    nextQuestion,
    reply: async (result) => {
      const question = await nextQuestion();
      api.answer(question.id, { result: JSON.stringify(result) });
      return { method: question.method, params: JSON.parse(question.params) };
    },
    running: () => session.state().operations[0],
    answerOf: ({ rowId }) => JSON.parse(api.callAnswer(rowId).text),
    methodsUnder: ({ rowId }) =>
      rows()
        .filter((row) => row.parent === rowId)
        .map((row) => row.method),
    sentParams: (method) => rows(`method:${method}`).map((row) => api.callParams(row.id)),
  };
}
