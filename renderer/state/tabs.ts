import { createElement, createRef, type ComponentType } from 'react';
import type { ServerState } from '#shared/api/servers';
import { restorePanes } from '../ui/enlarge';
import type { SplitHandle } from '../ui/Split';
import { useServer } from './servers';
import { tabId, useWindowState, type Tab } from './window-state';

export const tabArea = createRef<SplitHandle>();

/** For when something there needs to be seen. */
export function showTabArea(): void {
  restorePanes();
  tabArea.current?.expand();
}

export const showTab = (activeTab: string | undefined): void => useWindowState.setState({ activeTab });

/** A tab with the same id takes on the new contents. */
export function openTab(tab: Tab): void {
  const id = tabId(tab);
  if (id !== useWindowState.getState().activeTab) showTabArea();
  useWindowState.setState(({ tabs }) => {
    const at = tabs.findIndex((other) => tabId(other) === id);
    return { tabs: at < 0 ? [...tabs, tab] : tabs.with(at, tab), activeTab: id };
  });
}

/** Its work goes on, since that belongs to the session. */
export const closeTab = (id: string | undefined): void =>
  useWindowState.setState(({ tabs, activeTab }) => ({
    tabs: tabs.filter((tab) => tabId(tab) !== id),
    activeTab: activeTab === id ? undefined : activeTab,
  }));

/** Makes the view of a tab that is about one server. */
export const aboutServer =
  (View: ComponentType<{ server: ServerState; tab: Tab }>) =>
  ({ tab }: { tab: Tab }) => {
    const server = useServer(tab.serverId);
    return server && createElement(View, { server, tab });
  };
