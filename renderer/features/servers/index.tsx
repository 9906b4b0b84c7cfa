import type { Feature } from '../../state/feature';
import { authCommands } from './auth/commands';
import { ChangeSummary } from './ChangeMarks';
import { addServer, searchCommand, SERVER_ACTIONS } from './commands';
import { libraryCommands } from './library/commands';
import { SavedServers } from './library/SavedServers';
import { ConnectionNotice } from './status';

export const servers: Feature = {
  serverActions: SERVER_ACTIONS,
  commands: [addServer, searchCommand, ...authCommands, ...libraryCommands],
  sidebar: [SavedServers],
  firstScreen: [() => <SavedServers detailed />],
  tabNotices: [ChangeSummary],
  serverNotices: [ConnectionNotice],
};
