import { ConnectBox } from '../features/servers/connect/ConnectBox';
import { Slot } from '../state/feature';
import styles from './app.module.css';
import logo from './logo.svg';

export const FirstScreen = () => (
  <main className={styles.screen}>
    <img src={logo} alt="" />
    <h1>Wirelens</h1>
    <p className={styles.tagline}>Connect to an MCP server and see exactly what crosses the wire.</p>
    <ConnectBox />
    <div className={styles.offers}>
      <Slot name="firstScreen" />
    </div>
  </main>
);
