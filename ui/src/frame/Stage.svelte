<!-- @component One screen under its top bar, or the welcome while there is no connection. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import type { Shell } from '../api/types';
  import Empty from '../kit/Empty.svelte';
  import Loading from '../kit/Loading.svelte';
  import type { Screen } from '../screens';
  import Welcome from '../screens/welcome/Welcome.svelte';
  import { route } from '../state/route.svelte';
  import { provideShell } from '../state/shell';
  import DemoBanner from './DemoBanner.svelte';
  import TopBar from './TopBar.svelte';

  let { shell, screen, stale }: { shell: Shell; screen: Screen; stale: boolean } = $props();
  provideShell(() => shell);

  // The demo opens on its Overview, wherever the window was last left.
  onMount(() => {
    if (shell.is_demo) route.startOver();
  });

  // A remembered filter can outlive its connection, or belong to the demo.
  $effect.pre(() => {
    const isGone = (name: string | null) => name !== null && !shell.connections.includes(name);
    if (isGone(route.get('connection'))) route.replace({ connection: null });
    if (isGone(route.get('on'))) location.replace(route.link(screen.parent ?? screen.id));
  });
</script>

{#if shell.is_demo}<DemoBanner />{/if}
{#if shell.connections.length === 0 && screen.needsConnection}
  <Welcome />
{:else}
  <TopBar
    title={screen.title}
    connections={screen.byConnection ? shell.connections : undefined}
    ranged={screen.ranged}
    {stale}
  />
  {#key screen.id}
    <div class="stack">
      {#await screen.load()}
        <Loading />
      {:then { default: Shown }}
        <Shown />
      {:catch}
        <Empty title="This screen could not be loaded" text="Close the window and open it again." />
      {/await}
    </div>
  {/key}
{/if}

<style>
  div {
    flex: 1 1 0;
    overflow: hidden auto;
    padding: 0 20px var(--gap);
  }
</style>
