import type { Feature } from '../../state/feature';
import { presentCommands } from './commands';
import { PresentationHost } from './PresentationHost';

export const present: Feature = { commands: presentCommands, overlays: [PresentationHost] };
