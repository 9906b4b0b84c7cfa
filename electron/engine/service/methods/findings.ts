import type { FindingsApi } from '#shared/api/findings';
import { byLevel } from '#shared/rules/rule';
import type { LogView } from '../session/log-view';
import type { WindowSession } from '../window/session';

export function findingsApi(session: WindowSession, view: LogView): FindingsApi {
  const { index, findings } = session.log;
  return {
    findingGroups() {
      view.current();
      const servers = [...new Map(index.conversations.map(({ server }) => [server.id, server.name]))];
      const groupsThatAre = (muted: boolean) =>
        servers.flatMap(([serverId, server]) =>
          findings
            .groups((connection) => index.conversation(connection)?.server.id === serverId, muted)
            .map((group) => ({ ...group, serverId, server, muted })),
        );
      return [...groupsThatAre(false).sort(byLevel), ...groupsThatAre(true)];
    },
    findingsOf(rowId) {
      view.current();
      return findings.ofRow(rowId);
    },
    muteRule(serverId, rule, muted) {
      const server = session.server(serverId);
      const others = server.config.options.mutedRules.filter((id) => id !== rule);
      server.setOptions({ mutedRules: muted ? [...others, rule] : others });
      session.onChange();
    },
  };
}
