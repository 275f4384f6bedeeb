<!-- @component Shows a live query's answer, or its loading, stale or failed state. -->
<script lang="ts" generics="T">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import { getContext, setContext, type Snippet } from 'svelte';
  import type { Live } from '../api/live.svelte';
  import Age from './Age.svelte';
  import Button from './Button.svelte';
  import Empty from './Empty.svelte';
  import Loading from './Loading.svelte';
  import Notice from './Notice.svelte';
  import Sentence from './Sentence.svelte';

  /** `waiting` is said in place of the placeholder, where the first answer can take a while. */
  let { query, waiting, children }: { query: Live<T>; waiting?: string; children: Snippet<[data: T]> } = $props();

  // When the service is out of reach every query fails alike, and only the outermost says so.
  const above = getContext<(() => string | undefined) | undefined>('failure');
  setContext('failure', () => query.error ?? above?.());
</script>

{#if query.data !== undefined}
  {#if query.error && query.error !== above?.()}
    <Notice severity="warning">
      <strong>Last updated <Age at={query.at} />.</strong>
      <Sentence text={query.error} />
    </Notice>
  {/if}
  {@render children(query.data)}
{:else if query.error}
  <Empty icon={CircleAlert} title="This could not be loaded" text={query.error}>
    <Button onclick={() => query.retry()}>Try again</Button>
  </Empty>
{:else}
  <Loading {waiting} />
{/if}
