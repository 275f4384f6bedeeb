<!-- @component Each warning as a sentence with its next step, the most urgent first. -->
<script lang="ts">
  import { innerHeight } from 'svelte/reactivity/window';
  import type { Gauge, Overview } from '../../api/types';
  import Badge from '../../kit/Badge.svelte';
  import { period } from '../../kit/format';
  import { range } from '../../state/range';
  import { route } from '../../state/route.svelte';
  import { useShell } from '../../state/shell';
  import { stepOf } from '../alerts/step';
  import DraftDialog from '../planning/DraftDialog.svelte';

  type Props = Pick<Overview, 'warnings' | 'recap' | 'passed'> & { isWatching: boolean };
  let { warnings, recap, passed, isWatching }: Props = $props();

  // The tiles and the chart should still show below. A button that hid one row would take as much room as the row.
  const room = $derived((innerHeight.current ?? 0) < 900 ? 3 : 5);
  const atFirst = $derived(warnings.length > room + 1 ? room : warnings.length);
  const shell = useShell();
  let showsAll = $state(false);
  let drafting = $state.raw<{ connection: string; gauge: Gauge }>();
  const isWhole = $derived(showsAll || warnings.length === atFirst);
  // The chart below shows what the chosen range holds, so only a recap of more than that is never folded away.
  const showsRecap = $derived(isWhole || !!recap?.longer_range);
</script>

{#snippet draft(connection: string, gauge: Gauge)}
  <button aria-label="Draft request for {gauge.meter}" onclick={() => (drafting = { connection, gauge })}>
    Draft request
  </button>
{/snippet}

{#if warnings.length || recap || passed || isWatching}
  <ul class="surface" aria-label="Warnings">
    {#each showsAll ? warnings : warnings.slice(0, atFirst) as warning, index (index)}
      {const next = $derived(stepOf(warning, shell().role === 'admin'))}
      <li class={{ quiet: warning.standing }}>
        <Badge severity={warning.severity} />
        <p>
          <strong>{warning.sentence}</strong>
          <span class="muted">{warning.standing ? `${warning.standing}.` : warning.next_step}</span>
        </p>
        <span class="row steps">
          {#if warning.can_draft && warning.connection && warning.gauge}{@render draft(
              warning.connection,
              warning.gauge,
            )}{/if}
          <a href={next.href}>{next.text} →</a>
        </span>
      </li>
    {/each}
    {#if !warnings.length && isWatching}
      <li>
        <Badge severity="ok" />
        <p>Nothing that is being watched needs attention.</p>
      </li>
    {/if}
    {#if recap && showsRecap}
      {const longer = $derived(recap.longer_range)}
      <li>
        <Badge severity="notice" label="Earlier" />
        <p><strong>{recap.sentence}</strong> <span class="muted">{recap.detail}</span></p>
        <span class="row steps">
          {#if recap.draft}{@render draft(recap.draft[0], recap.draft[1])}{/if}
          {#if longer}
            <button onclick={() => range.follow(longer)}>Show that time →</button>
          {:else}
            <a href={route.link('refusals')}>See refusals →</a>
          {/if}
        </span>
      </li>
    {/if}
    {#if passed && isWhole}
      <li>
        <Badge severity="notice" label="Earlier" />
        <p>
          <strong>{passed.sentence}</strong>
          <span class="muted">Open from {period(passed.span.from, passed.span.to)}: {passed.worst}</span>
        </p>
        <a href={route.link('alerts', { tab: 'past' })}>See past alerts →</a>
      </li>
    {/if}
    {#if warnings.length > atFirst}
      <li class="more">
        <button aria-expanded={showsAll} onclick={() => (showsAll = !showsAll)}>
          {showsAll ? 'Show fewer' : `Show ${warnings.length - atFirst} more`}
        </button>
      </li>
    {/if}
  </ul>
{/if}

{#if drafting}<DraftDialog {...drafting} onclose={() => (drafting = undefined)} />{/if}

<style>
  ul {
    padding: 2px 8px;
  }

  li {
    align-items: center;
    display: grid;
    gap: var(--gap);
    grid-template-columns: 72px minmax(0, 1fr) auto;
    padding: 8px;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  p {
    overflow-wrap: anywhere;
  }

  .quiet {
    filter: grayscale(1);
  }

  .quiet strong {
    color: var(--muted);
    font-weight: inherit;
  }

  .more {
    padding-block: 4px;
  }

  .steps {
    gap: 16px;
  }

  button {
    color: var(--accent);
  }

  .more button {
    font-size: 12px;
    grid-column: 2;
    justify-self: start;
  }
</style>
