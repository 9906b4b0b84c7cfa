import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { installCommands } from './commands/table';

installCommands();
const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
