// A query that keeps itself current. Make one while a component starts, and it ends with that component.

import { untrack } from 'svelte';
import { explain } from './failure';
import { pulse } from './pulse.svelte';

export class Live<T> {
  /** The last answer. It stays while the next one loads, and after a refresh fails. */
  data = $state.raw<T>();
  error = $state<string>();
  /** When the last answer came. */
  at = $state(0);
  /** While true, changes in the service leave the answer alone. Where none has come, it is still asked for. */
  held = $state(false);

  #ask: () => Promise<T>;
  #question = $state(0);
  #asked = 0;
  #busy = false;
  #beat = pulse.beat;
  #holds = $derived(this.held && this.data !== undefined);

  /** `ask` runs again on each pulse, and whenever state that it reads before its first `await` changes. */
  constructor(ask: () => Promise<T>) {
    this.#ask = ask;
    $effect(() => {
      void this.#question;
      void this.#settle(ask(), true);
      return () => (this.#asked += 1);
    });
    $effect(() => {
      if (pulse.beat !== this.#beat && !this.#holds) untrack(() => this.#refresh());
    });
  }

  retry() {
    this.#question += 1;
  }

  /** Takes an answer. `fresh` is true when the question changed, and false for a refresh. */
  protected accept(data: T, fresh: boolean) {
    if (fresh || !this.#holds) [this.data, this.at] = [data, Date.now()];
  }

  #refresh() {
    if (!this.#busy) void this.#settle(this.#ask(), false);
  }

  async #settle(answer: Promise<T>, fresh: boolean) {
    const asked = ++this.#asked;
    this.#busy = true;
    this.#beat = untrack(() => pulse.beat);
    const [outcome] = await Promise.allSettled([answer]);
    if (asked !== this.#asked) return;

    this.#busy = false;
    this.error = outcome.status === 'rejected' ? explain(outcome.reason) : undefined;
    if (outcome.status === 'fulfilled') this.accept(outcome.value, fresh);
    // An answer to another question must not pass for a stale answer to this one.
    else if (fresh) this.data = undefined;
    if (pulse.beat !== this.#beat && !this.#holds) this.#refresh();
  }
}
