import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { ServerState } from '#shared/api/servers';
import type { Row } from '#shared/log/rows';
import type { MenuItem } from '../ui';
import { serverCommand, type Command, type ServerAction } from './command';
import type { Tab } from './window-state';

export interface TabKind {
  /** Stored with the session, as `Tab.kind`. */
  id: string;
  title: string;
  icon: LucideIcon;
  View: ComponentType<{ tab: Tab }>;
}

/** The places where a feature may draw, with the props that each gives. */
interface Places {
  /** Across the top of the window. */
  banners: object;
  /** Across its bottom, or over all of it. */
  overlays: object;
  firstScreen: object;
  /** Under the tree of servers. */
  sidebar: object;
  status: object;
  /** Above the active tab's view. */
  tabNotices: object;
  /** Over that view. */
  tabOverlays: object;
  /** Wherever a server is about to be used, to say why it cannot be. */
  serverNotices: { server: ServerState; brief?: boolean };
  /** In the header of a row's details. */
  rowButtons: { row: Row };
}

type Views = { [Name in keyof Places]: ComponentType<Places[Name]> };

interface Slots extends Views {
  commands: Command;
  /** Each is in a server's menu, and is a command for the selected server. */
  serverActions: ServerAction;
  /** Each is a group in a row's menu. */
  rowActions: (row: Row) => MenuItem[];
  tabs: TabKind;
  /** The first that accepts a dropped file opens it. */
  files: { accepts: (file: File) => Promise<boolean>; open: (file: File) => Promise<void> };
}

/** What a feature adds to the window. */
export type Feature = { [Name in keyof Slots]?: Slots[Name][] };

let installed: Feature[] = [];

export function installFeatures(features: Feature[]): void {
  installed = features;
}

export const slot = <Name extends keyof Slots>(name: Name): Slots[Name][] =>
  installed.flatMap((feature): Slots[Name][] => feature[name] ?? []);

export function Slot<Name extends keyof Places>({ name, ...props }: { name: Name } & Places[Name]) {
  return (slot(name) as ComponentType<object>[]).map((View, index) => <View key={index} {...props} />);
}

/** Every command there is, for the palette, the shortcuts and the menus. */
export const allCommands = (): Command[] =>
  installed.flatMap(({ serverActions = [], commands = [] }) => [...serverActions.map(serverCommand), ...commands]);
