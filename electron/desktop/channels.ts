import type { MenuCommand } from '#shared/api/host';

/** What the preload script may ask of the main process. */
export interface ToMain {
  attach(): void;
  send(text: string): void;
  openUrl(url: string): void;
  setMenu(commands: MenuCommand[]): void;
}

/** What the main process tells the preload script. */
export interface ToPage {
  message: string;
  link: boolean;
  command: string;
}

/** The one request with an answer: a suggested name goes in, and a path or nothing comes back. */
export const CHOOSE_SAVE_PATH = 'chooseSavePath';
