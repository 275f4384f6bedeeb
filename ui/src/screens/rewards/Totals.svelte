<!-- @component The backlog and what needs a look, as they are now; then outcomes and times over the range. -->
<script lang="ts">
  import type { JobFilter, JobSummary } from '../../api/types';
  import { number } from '../../kit/format';
  import ReadingTile from '../../kit/ReadingTile.svelte';
  import { route } from '../../state/route.svelte';
  import { meterLink } from '../usage/links';
  import { capitalized, percent, took } from './words';

  let { connection, summary }: { connection: string; summary: JobSummary } = $props();
  const { reading, median, percentile_95 } = $derived(summary);
</script>

{#snippet line(label: string, amount: string, only?: JobFilter, title?: string | null)}
  <li class="row" {title}>
    {#if only}
      <a class="truncate" href={route.link('rewards', { of: route.get('of'), only })}>{label}</a>
    {:else}
      <span class="truncate">{label}</span>
    {/if}
    <strong class="end figure">{amount}</strong>
  </li>
{/snippet}

{#snippet ended(word: string, count: number, share: number | null, only?: JobFilter)}
  {@render line(word, share === null ? number(count) : `${number(count)} · ${percent(share)}`, only)}
{/snippet}

<div class="totals">
  {#if reading}<ReadingTile {reading} title={reading.title} href={meterLink(connection, { gauge: reading })} />{/if}
  <ul class="surface" aria-label="Open now">
    <li class="muted">{number(summary.open)} {summary.sees_traffic ? 'open now' : 'known to be open'}</li>
    {@render line('Stuck', number(summary.stuck), 'stuck')}
    {@render line('Unconfirmed', number(summary.unconfirmed), 'unconfirmed')}
    {@render line('Abandoned in range', number(summary.abandoned), 'abandoned')}
  </ul>
  <ul class="surface" aria-label="Outcomes">
    <li class="muted">{number(summary.arrived)} arrived in range</li>
    {@render ended(capitalized(summary.done_word), summary.done, summary.done_share)}
    {@render ended('Failed', summary.failed, summary.failed_share, 'failed')}
    {#each summary.flags as { flag, count, meaning } (flag)}
      {@render line(flag, number(count), 'flagged', meaning)}
    {/each}
    {#if summary.gone}{@render line('Not found', number(summary.gone))}{/if}
  </ul>
  <ul class="surface" aria-label="Time to final">
    <li class="muted">Time to final</li>
    {#if median && percentile_95}
      {@render line('Median', took(median))}
      {@render line('95% within', took(percentile_95), undefined, 'The 95th percentile')}
      {#if median.at_most || percentile_95.at_most}<li class="muted">≤ means at most</li>{/if}
    {:else}
      <li>Unknown: none was seen from start to end in this range.</li>
    {/if}
  </ul>
</div>

<style>
  .totals {
    display: grid;
    gap: var(--gap);
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
  }

  ul {
    align-content: start;
    display: grid;
    gap: 4px;
    grid-template-columns: minmax(0, 1fr);
    padding: var(--gap) var(--pad);
  }
</style>
