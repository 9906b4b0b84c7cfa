import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/App';
import { installCommands } from './shell/command-table';
import { FEATURES } from './shell/features';
import { gateCopies } from './state/clipboard';
import { installFeatures } from './state/feature';
import { keepWindowState } from './state/keep-window-state';

installFeatures(FEATURES);
installCommands();
gateCopies();
keepWindowState();

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
