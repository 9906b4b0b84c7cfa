import { writeFile } from 'node:fs/promises';
import type { ProtocolApi } from '#shared/api/protocol';
import { textAt } from '#shared/json/spans';
import { asArray, asStrings, dig, tryParse } from '#shared/json/value';
import { Job } from '../../system/jobs';
import { resultOf } from '../../client/channel';
import { bodyOf } from '../../model/views/content';
import { overviewOf } from '../../model/views/overview';
import { messageOf, responseOf } from '../../model/views/payloads';
import { answerText, logsOfCall } from '../../model/views/results';
import { rowAt } from '../../model/views/rows';
import { compose, recompose, sendRaw } from '../session/composer';
import type { Workspace } from '../session/session';

const MAX_COMPLETIONS = 100;
const PIECE_BYTES = 1 << 20;

export function protocolApi(workspace: Workspace): ProtocolApi {
  const openConnection = (serverId: string) => {
    const connection = workspace.servers.get(serverId)?.mirror?.connection;
    return connection?.isOpen ? connection : undefined;
  };
  return {
    overview: (serverId) => overviewOf(workspace.recording, serverId),
    answer: (questionId, answer) => workspace.questions.answer(questionId, answer),
    async complete(serverId, params) {
      const connection = openConnection(serverId);
      // The first revision had completion, but no capability for it.
      if (!connection || !(connection.capabilities.completions || connection.channel.revision === '2024-11-05'))
        return [];
      const result = resultOf(
        await connection.channel.request('completion/complete', connection.recorder.vault.fillJson(params)),
      );
      return asStrings(dig(result, 'completion', 'values'))
        .slice(0, MAX_COMPLETIONS)
        .map((value) => workspace.vault.mask(value));
    },
    setSubscribed: (serverId, uri, subscribed) =>
      workspace.server(serverId).live.setSubscribed(workspace.vault.forServer(serverId).fill(uri), subscribed),
    async setLogLevel(serverId, logLevel) {
      workspace.server(serverId).setOptions({ logLevel });
      const connection = openConnection(serverId);
      connection?.expectResult(await connection.sendLogLevel(), 'logging/setLevel');
    },
    async setRoots(serverId, roots) {
      workspace.server(serverId).setOptions({ roots });
      await workspace.server(serverId).mirror?.announceRoots();
    },
    callLogs: (rowId) => logsOfCall(workspace.recording, rowId),
    callParams: (rowId) => textAt(messageOf(workspace.recording, rowId)?.text ?? '', 'params'),
    callAnswer: (rowId) => answerText(workspace.recording, rowId),
    blockPiece(rowId, block, start) {
      const response = responseOf(workspace.recording, rowId)?.value;
      const value = block.reduce(
        (parent, step) => (typeof step === 'number' ? asArray(parent)[step] : dig(parent, step)),
        response,
      );
      return Buffer.from(bodyOf(value).base64 ?? '', 'base64').toString('base64', start, start + PIECE_BYTES);
    },
    async saveBlock(rowId, block, path) {
      const json = textAt(responseOf(workspace.recording, rowId)?.text ?? '', ...block);
      if (json === undefined) throw new Error(`Row ${rowId} has no such content.`);
      const masked = (await workspace.secrets.gate(new Job())).text(json);
      const { text, base64 } = bodyOf(tryParse(masked));
      await writeFile(path, text ?? (base64 === undefined ? masked : Buffer.from(base64, 'base64')));
    },
    compose: (serverId, body) => compose(workspace.server(serverId).connection, body),
    recompose: (rowId) =>
      recompose(workspace.recording, rowId, openConnection(rowAt(workspace.recording, rowId).serverId)),
    async sendRaw(callId, serverId, composition) {
      const { connection } = workspace.server(serverId);
      return workspace.calls.run(callId, connection, async (options) => {
        const reply = await sendRaw(connection, composition, options);
        return { row: reply.row, reply };
      });
    },
  };
}
