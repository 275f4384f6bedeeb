<!-- @component What needs attention, the quotas, and where the pressure is. -->
<script lang="ts">
  import { Live } from '../../api/live.svelte';
  import { call } from '../../api/transport';
  import Card from '../../kit/Card.svelte';
  import ChartCard from '../../kit/ChartCard.svelte';
  import { Easel } from '../../kit/easel.svelte';
  import Empty from '../../kit/Empty.svelte';
  import { list } from '../../kit/format';
  import Loaded from '../../kit/Loaded.svelte';
  import Notice from '../../kit/Notice.svelte';
  import ReadingTile from '../../kit/ReadingTile.svelte';
  import { range } from '../../state/range';
  import { route } from '../../state/route.svelte';
  import { useShell } from '../../state/shell';
  import NeedsTraffic from '../connections/NeedsTraffic.svelte';
  import { meterLink } from '../usage/links';
  import Causes from './Causes.svelte';
  import Closest from './Closest.svelte';
  import Warnings from './Warnings.svelte';

  const shell = useShell();
  const easel = new Easel();
  const overview = new Live(() =>
    call('GetOverview', { connection: route.get('connection'), range: range.query, canvas: easel.canvas }),
  );
</script>

<div class="stack" {@attach easel.measure}>
  <Loaded query={overview}>
    {#snippet children({
      warnings,
      recap,
      passed,
      is_watching,
      tiles,
      busiest,
      closest,
      causes,
      saw_traffic,
      need_traffic,
      paused,
    })}
      <Warnings {warnings} {recap} {passed} isWatching={is_watching} />
      {#if tiles.length}
        <div class="tiles">
          {#each tiles as reading, index (index)}
            {const enter = $derived(reading.can_be_entered && !reading.as_of && shell().role !== 'viewer')}
            <ReadingTile
              {reading}
              title="{reading.title} · {reading.connection}"
              href={enter
                ? route.link('connections', { count: reading.connection, meter: reading.meter })
                : meterLink(reading.connection, { gauge: reading })}
              hint={enter ? 'Enter a count →' : undefined}
            />
          {/each}
        </div>
      {/if}
      {#if paused.length}
        <Notice severity="notice">
          <strong>Nothing is polled or recorded on {list(paused)}</strong> while paused.
          {#snippet action()}<a href={route.link('connections')}>See connections →</a>{/snippet}
        </Notice>
      {/if}
      {#if need_traffic.length}<NeedsTraffic connections={need_traffic} />{/if}
      {#if busiest}
        <ChartCard
          drawing={busiest.drawing}
          redraw={(canvas, range) =>
            call('GetChart', { connection: busiest.connection, lines: [[busiest.series, 0]], range, canvas })}
          height={easel.height}
          note="the busiest meter, on {busiest.connection}"
        >
          {#snippet actions()}<a href={meterLink(busiest.connection, busiest.series)}>See usage →</a>{/snippet}
        </ChartCard>
      {/if}
      {#if saw_traffic || closest.length}
        <div class="lists">
          <Closest peaks={closest} />
          <Causes {causes} />
        </div>
      {:else}
        <Card>
          <Empty
            title="No traffic was watched in this range"
            text="Who came closest to a limit, and what was refused, are known only from the tap or a log."
          >
            {#if !need_traffic.length}<a href={route.link('connections')}>See sources →</a>{/if}
          </Empty>
        </Card>
      {/if}
    {/snippet}
  </Loaded>
</div>

<style>
  .stack {
    flex: 1 0 auto;
  }

  .tiles,
  .lists {
    display: grid;
    gap: var(--gap);
  }

  .tiles {
    grid-template-columns: repeat(4, minmax(0, 1fr));
  }

  .lists {
    grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
  }
</style>
