import { CircleStop, Unplug } from 'lucide-react';
import type { ComponentProps } from 'react';
import type { ServerState } from '#shared/api/servers';
import { engine, useWorkspace } from '../../state/engine';
import { connect, isWaiting } from '../../state/servers';
import { Button } from '../../ui';
import { canResume, isDown, lostSession, resume } from '../../state/resume';

function Action({ primary, ...button }: ComponentProps<typeof Button> & { primary?: boolean }) {
  // With an icon it is drawn as the other buttons of a pane's header are.
  return <Button size="small" variant={primary ? 'primary' : button.icon ? 'ghost' : 'default'} {...button} />;
}

/** The ways to leave a server that is connected, or to get back to one that is not. */
export function ConnectionActions({ server, secondary }: { server: ServerState; secondary?: boolean }) {
  const { config, status, stateful } = server;
  const following = useWorkspace(({ session }) => session?.following);
  const disconnect = () => engine.disconnect(config.id);
  if (!isDown(server)) {
    const inSession = stateful && status.state === 'connected';
    return (
      <>
        <Action
          icon={Unplug}
          onClick={disconnect}
          title={inSession ? 'The server keeps the session, so it can be resumed' : undefined}
        >
          Disconnect
        </Action>
        {inSession && (
          <Action
            icon={CircleStop}
            onClick={() => engine.endSession(config.id)}
            title="Sends DELETE, and the server forgets the session"
          >
            End session
          </Action>
        )}
      </>
    );
  }
  if (isWaiting(status)) return <Action onClick={disconnect}>Stop waiting</Action>;
  if (following) {
    return (
      <Action
        onClick={() => connect(config)}
        title="Opens a connection of Wirelens's own, and goes on in a copy of this log"
      >
        Connect
      </Action>
    );
  }
  const failed = status.state === 'failed';
  const resumes = canResume(server);
  return (
    <>
      {!lostSession(server) && (
        <Action
          primary={!secondary}
          onClick={() => resume(server)}
          title={resumes ? 'Goes on under the same Mcp-Session-Id' : undefined}
        >
          {resumes ? 'Resume' : failed ? 'Retry' : 'Reconnect'}
        </Action>
      )}
      {(resumes || lostSession(server)) && (
        <Action
          primary={!resumes && !secondary}
          onClick={() => connect(config)}
          title="Sends a new initialize, and goes on in this log"
        >
          New session
        </Action>
      )}
    </>
  );
}
