<!-- @component Stands in for what has not come yet: a placeholder, or the words in `waiting`. -->
<script lang="ts">
  let { waiting }: { waiting?: string } = $props();
</script>

{#if waiting}
  <p class="loading waiting muted" role="status">{waiting}</p>
{:else}
  <div class="stack loading" role="status" aria-label="Loading">
    {#each [40, 90, 70] as width (width)}<div style:width="{width}%"></div>{/each}
  </div>
{/if}

<style>
  /* Most answers come at once, and a placeholder that flashes is worse than none. */
  .loading {
    animation: appear 0s 250ms backwards;
    padding: var(--gap) 0;
  }

  .waiting {
    margin: auto;
  }

  .loading div {
    background: var(--track);
    border-radius: 4px;
    height: 14px;
  }

  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
