<!-- @component The screen's title, and the controls that apply to all of it. -->
<script lang="ts">
  import { pulse } from '../api/pulse.svelte';
  import Badge from '../kit/Badge.svelte';
  import Button from '../kit/Button.svelte';
  import { zoneName } from '../kit/format';
  import Select from '../kit/Select.svelte';
  import { TOOLS } from '../screens';
  import { zone } from '../state/remembered.svelte';
  import { route } from '../state/route.svelte';
  import RangePicker from './RangePicker.svelte';

  interface Props {
    title: string;
    /** The connections to pick from, on screens that filter by one. */
    connections?: string[];
    ranged: boolean;
    /** The service has stopped answering. */
    stale: boolean;
  }
  let { title, connections, ranged, stale }: Props = $props();

  /** No connection can have this name. */
  const ALL = '*';
</script>

<header class="row">
  <h1 class="truncate">{title}</h1>
  <div class="row tools">
    {#each TOOLS as Tool (Tool)}<Tool />{/each}
  </div>
  {#if connections}
    <Select
      label="Connection"
      options={[{ value: ALL, label: 'All connections' }, ...connections.map((name) => ({ value: name, label: name }))]}
      value={route.get('connection') ?? ALL}
      onchange={(name) => route.go(route.screen, { connection: name === ALL ? null : name })}
    />
  {/if}
  {#if ranged}<div class="row range"><RangePicker /></div>{/if}
  <Button
    title={zone.value === 'utc' ? 'Times are in UTC. Switch to local time.' : 'Times are local. Switch to UTC.'}
    onclick={() => (zone.value = zone.value === 'utc' ? 'local' : 'utc')}
  >
    {zone.value === 'local' && zoneName() === 'UTC' ? 'Local (UTC)' : zoneName()}
  </Button>
  <Button
    title={pulse.paused ? 'Resume live updates' : 'Freeze the screen. Recording goes on.'}
    onclick={() => (pulse.paused = !pulse.paused)}
  >
    <span class="row" aria-hidden="true">
      <Badge severity={stale ? 'warning' : pulse.paused ? 'unknown' : 'ok'} bare />
    </span>
    {stale ? 'Stale' : pulse.paused ? 'Frozen' : 'Live'}
  </Button>
</header>

<style>
  header {
    flex: 0 0 var(--bar);
    padding: 0 20px;
  }

  h1 {
    flex: 1 0 auto;
  }

  /* The tools give way first, and then the connection's name. */
  .tools {
    flex: 0 100000 300px;
    min-width: 110px;
  }

  .range {
    flex: none;
  }
</style>
