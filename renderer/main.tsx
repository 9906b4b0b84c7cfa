import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/App';
import { installCommands } from './state/commands/table';
import { gateCopies } from './ui/clipboard';

installCommands();
gateCopies();
const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
