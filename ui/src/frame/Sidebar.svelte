<!-- @component The screens with their counts, and below them the sources' health and the theme. -->
<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';
  import { number } from '../kit/format';
  import type { Severity } from '../api/types';
  import { route } from '../state/route.svelte';
  import ThemePicker from './ThemePicker.svelte';

  interface Entry {
    id: string;
    title: string;
    icon: LucideIcon;
    count?: number;
    severity?: Severity;
  }
  let { entries, current, health }: { entries: Entry[]; current: string; health?: Snippet } = $props();
</script>

<aside>
  <nav aria-label="Screens">
    {#each entries as { id, title, icon: Icon, count, severity } (id)}
      <a class="row" href={route.resume(id)} aria-current={id === current ? 'page' : undefined}>
        <Icon size={15} />
        <span class="truncate">{title}</span>
        {#if count}<span class="end figure" data-severity={severity}>{number(count)}</span>{/if}
      </a>
    {/each}
  </nav>
  <div class="health muted">{@render health?.()}</div>
  <ThemePicker />
</aside>

<style>
  aside {
    border-right: 1px solid var(--line);
    display: flex;
    flex-direction: column;
    padding: var(--bar) 10px 8px;
  }

  a {
    border-radius: 6px;
    color: var(--muted);
    gap: 9px;
    height: 33px;
    margin-bottom: 2px;
    padding: 0 10px;
  }

  a:hover {
    color: var(--text);
    text-decoration: none;
  }

  a[aria-current] {
    background: var(--track);
    color: var(--text);
    font-weight: 600;
  }

  [data-severity] {
    color: var(--tone);
  }

  .health {
    font-size: 11.5px;
    margin-top: auto;
    padding: 8px 10px;
  }
</style>
