import logo from '../../shell/logo.svg';
import { LibraryDialogs } from '../library/LibraryDialogs';
import { SavedCalls } from '../library/SavedCalls';
import { SavedServers } from '../library/SavedServers';
import { RecentSessions } from '../sessions/RecentSessions';
import { Tour } from '../tour/Tour';
import styles from './connect.module.css';
import { ConnectBox } from './ConnectBox';

/** `compact` is for the place above a log that has outlived its servers. */
export function FirstScreen({ compact }: { compact?: boolean }) {
  if (compact) {
    return (
      <div className={styles.screen}>
        <ConnectBox />
      </div>
    );
  }
  return (
    <main className={styles.screen}>
      <img src={logo} alt="" />
      <h1>Wirelens</h1>
      <p className={styles.tagline}>Connect to an MCP server and see exactly what crosses the wire.</p>
      <ConnectBox />
      <Tour />
      <div className={styles.saved}>
        <SavedServers detailed />
        <SavedCalls />
      </div>
      <RecentSessions />
      <LibraryDialogs />
    </main>
  );
}
