// Choices that outlast the window.

export class Remembered<T> {
  #key: string;
  #value: T;

  constructor(key: string, initial: T) {
    const stored = localStorage.getItem(key);
    this.#key = key;
    this.#value = $state.raw(stored === null ? initial : JSON.parse(stored));
  }

  get value(): T {
    return this.#value;
  }

  set value(value: T) {
    this.#value = value;
    localStorage.setItem(this.#key, JSON.stringify(value));
  }
}

export const theme = new Remembered<'system' | 'light' | 'dark'>('theme', 'system');
export const zone = new Remembered<'local' | 'utc'>('zone', 'local');

export function showTheme() {
  document.documentElement.dataset.theme = theme.value;
}
