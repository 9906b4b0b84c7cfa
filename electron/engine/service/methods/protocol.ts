import { writeFile } from 'node:fs/promises';
import type { ProtocolApi } from '#shared/api/protocol';
import { textAt } from '#shared/json/spans';
import { asArray, asStrings, dig, tryParse } from '#shared/json/value';
import { resultOf } from '../../client/channel';
import { Call } from '../../model/call';
import { messageOf, responseOf } from '../../model/payloads';
import { bodyOf } from '../../model/views/content';
import { overviewOf } from '../../model/views/overview';
import { answerText, logsOfCall } from '../../model/views/results';
import { rowAt } from '../../model/views/rows';
import { compose, recompose, sendRaw } from '../window/composer';
import type { WindowSession } from '../window/session';
import { shownResult } from './calls';

const MAX_COMPLETIONS = 100;
const PIECE_BYTES = 1 << 20;

export function protocolApi(session: WindowSession): ProtocolApi {
  const openConnection = (serverId: string) => {
    const connection = session.servers.get(serverId)?.sync?.connection;
    return connection?.isOpen ? connection : undefined;
  };
  return {
    overview: (serverId) => overviewOf(session.log, serverId),
    answer: (questionId, answer) => session.questions.answer(questionId, answer),
    async complete(serverId, params) {
      const connection = openConnection(serverId);
      // The first revision had completion, but no capability for it.
      if (!connection || !(connection.capabilities.completions || connection.channel.revision === '2024-11-05'))
        return [];
      const reply = await connection.channel.request('completion/complete', connection.recorder.vault.fillJson(params));
      return asStrings(dig(resultOf(reply), 'completion', 'values'))
        .slice(0, MAX_COMPLETIONS)
        .map((value) => session.vault.mask(value));
    },
    setSubscribed: (serverId, uri, subscribed) =>
      session.server(serverId).live.setSubscribed(session.vault.forServer(serverId).fill(uri), subscribed),
    async setLogLevel(serverId, logLevel) {
      session.server(serverId).setOptions({ logLevel });
      const connection = openConnection(serverId);
      connection?.expectResult(await connection.sendLogLevel(), 'logging/setLevel');
    },
    async setRoots(serverId, roots) {
      session.server(serverId).setOptions({ roots });
      await session.server(serverId).sync?.announceRoots();
    },
    callLogs: (rowId) => logsOfCall(new Call(session.log, rowId)),
    callParams: (rowId) => textAt(messageOf(session.log, rowId)?.text ?? '', 'params'),
    callAnswer: (rowId) => answerText(new Call(session.log, rowId)),
    blockPiece(rowId, block, start) {
      const response = responseOf(session.log, rowId)?.value;
      const value = block.reduce(
        (parent, step) => (typeof step === 'number' ? asArray(parent)[step] : dig(parent, step)),
        response,
      );
      return Buffer.from(bodyOf(value).base64 ?? '', 'base64').toString('base64', start, start + PIECE_BYTES);
    },
    async saveBlock(rowId, block, path) {
      const json = textAt(responseOf(session.log, rowId)?.text ?? '', ...block);
      if (json === undefined) throw new Error(`Row ${rowId} has no such content.`);
      const masked = (await session.secrets.gate()).text(json);
      const { text, base64 } = bodyOf(tryParse(masked));
      await writeFile(path, text ?? (base64 === undefined ? masked : Buffer.from(base64, 'base64')));
    },
    compose: (serverId, body) => compose(session.server(serverId).connection, body),
    recompose: (rowId) => recompose(session.log, rowId, openConnection(rowAt(session.log, rowId).serverId)),
    async sendRaw(callId, serverId, composition) {
      const reply = await session.sending({ callId, serverId }, (connection, options) =>
        sendRaw(connection, composition, options),
      );
      return shownResult(session, { row: reply.row, reply });
    },
  };
}
