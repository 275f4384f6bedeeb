<!-- @component The window's layout: the sidebar, and beside it one screen. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { showTheme } from '../state/remembered.svelte';

  let { sidebar, children }: { sidebar: Snippet; children: Snippet } = $props();

  $effect.pre(showTheme);

  // A webview has no Back button of its own.
  function onkeydown({ altKey, key }: KeyboardEvent) {
    if (altKey && key === 'ArrowLeft') history.back();
    if (altKey && key === 'ArrowRight') history.forward();
  }
</script>

<svelte:window {onkeydown} />

<div>
  {@render sidebar()}
  <main>{@render children()}</main>
</div>

<style>
  div {
    display: grid;
    grid-template: 100vh / clamp(176px, 15.3vw, 220px) minmax(0, 1fr);
  }

  main {
    display: flex;
    flex-direction: column;
  }
</style>
