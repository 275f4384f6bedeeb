// The screens. A line here gives one its route and its place in the sidebar.

import type { LucideIcon } from '@lucide/svelte';
import Ban from '@lucide/svelte/icons/ban';
import Bell from '@lucide/svelte/icons/bell';
import ChartLine from '@lucide/svelte/icons/chart-line';
import Hourglass from '@lucide/svelte/icons/hourglass';
import KeyRound from '@lucide/svelte/icons/key-round';
import LayoutDashboard from '@lucide/svelte/icons/layout-dashboard';
import Plug from '@lucide/svelte/icons/plug';
import type { Component } from 'svelte';
import type { Severity, Shell } from '../api/types';
import Overview from './overview/Overview.svelte';
import Search from './refusals/Search.svelte';

type Module = { default: Component };

export interface Screen {
  id: string;
  title: string;
  icon: LucideIcon;
  /** Only the Overview's code is loaded at the start, which makes the start quicker. */
  load: () => Module | Promise<Module>;
  /** Which of the top bar's pickers apply. */
  ranged: boolean;
  byConnection: boolean;
  /** The welcome stands in for it until there is one. */
  needsConnection: boolean;
  /** The screen that it is a page of. Such a page is not in the sidebar. */
  parent?: string;
  /** The count beside its name in the sidebar. */
  tally?: (shell: Shell) => { count?: number; severity?: Severity };
}

const FILTERED = { ranged: true, byConnection: true, needsConnection: true };
const PLAIN = { ranged: false, byConnection: false, needsConnection: false };

export const SCREENS: [Screen, ...Screen[]] = [
  { ...FILTERED, id: 'overview', title: 'Overview', icon: LayoutDashboard, load: () => ({ default: Overview }) },
  { ...FILTERED, id: 'usage', title: 'Usage', icon: ChartLine, load: () => import('./usage/Usage.svelte') },
  {
    ...FILTERED,
    id: 'holder',
    title: 'Usage',
    icon: ChartLine,
    load: () => import('./usage/Holder.svelte'),
    parent: 'usage',
    byConnection: false,
  },
  {
    ...FILTERED,
    id: 'refusals',
    title: 'Refusals',
    icon: Ban,
    load: () => import('./refusals/Refusals.svelte'),
    needsConnection: false,
    tally: (shell) => ({ count: shell.refusals ?? undefined }),
  },
  {
    ...FILTERED,
    id: 'rewards',
    title: 'Rewards',
    icon: Hourglass,
    load: () => import('./rewards/Rewards.svelte'),
    tally: (shell) => ({ count: shell.backlog || undefined }),
  },
  {
    ...PLAIN,
    id: 'keys',
    title: 'Keys and agents',
    icon: KeyRound,
    load: () => import('./keys/KeysAndAgents.svelte'),
    needsConnection: true,
  },
  {
    ...FILTERED,
    id: 'alerts',
    title: 'Alerts',
    icon: Bell,
    load: () => import('./alerts/Alerts.svelte'),
    ranged: false,
    tally: ({ alerts }) => ({ count: alerts.length, severity: alerts[0] }),
  },
  {
    ...PLAIN,
    id: 'connections',
    title: 'Connections',
    icon: Plug,
    load: () => import('./connections/Connections.svelte'),
    tally: (shell) => ({ count: shell.connections.length }),
  },
  {
    ...PLAIN,
    id: 'profiles',
    title: 'Profiles',
    icon: Plug,
    load: () => import('./profiles/Profiles.svelte'),
    parent: 'connections',
  },
];

/** Controls that sit in the top bar of every screen, before its pickers. Each brings its own dialog and shortcut. */
export const TOOLS: Component[] = [Search];

export function screenNamed(id: string): Screen {
  return SCREENS.find((screen) => screen.id === id) ?? SCREENS[0];
}
