import type { FindingsApi } from '#shared/api/findings';
import { byLevel } from '#shared/rules/rule';
import type { LogView } from './log';

export function findingsApi(view: LogView): FindingsApi {
  const { workspace } = view;
  const { index, findings } = workspace.recording;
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
      const slot = workspace.server(serverId);
      const others = slot.config.options.mutedRules.filter((id) => id !== rule);
      slot.setOptions({ mutedRules: muted ? [...others, rule] : others });
      workspace.onChange();
    },
  };
}
