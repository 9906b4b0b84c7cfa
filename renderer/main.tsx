import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { installCommands } from './commands/table';
import { gateCopies } from './ui/clipboard';

installCommands();
gateCopies();
const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
