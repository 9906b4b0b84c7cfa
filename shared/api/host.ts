/** What differs between the desktop window and a browser tab, as the page sees it. */
export interface Host {
  kind: 'desktop' | 'browser';
  /** Sends one message to the engine. */
  send(message: string): void;
  onMessage(listener: (message: string) => void): void;
  /** Tells when the engine is lost, and when it is back. */
  onLink(listener: (up: boolean) => void): void;
  /** Opens an http or https URL in the person's browser, and ignores any other. */
  openUrl(url: string): void;
  /** Lets the person choose where a file goes, and has the engine write it. Resolves to false if they decline. */
  saveFile(suggestedName: string, write: (path: string) => Promise<unknown>): Promise<boolean>;
  /** A path at which the engine can read a file that the person picked or dropped. */
  pathOf(file: File): Promise<string>;
  /** Shows the command table in the native menu, where there is one. */
  setMenu(items: MenuCommand[], run: (id: string) => void): void;
}

export interface MenuCommand {
  id: string;
  title: string;
  menu: 'File' | 'Server' | 'View' | 'Help';
  /** Such as `Mod+Shift+K`, where `Mod` is Cmd on macOS and Ctrl elsewhere. */
  shortcut?: string;
}

export const isWebUrl = (url: string): boolean => URL.canParse(url) && /^https?:$/.test(new URL(url).protocol);
