/**
 * Events with typed listeners.
 * @template {{[Name in keyof Events]: (...args: any[]) => unknown}} Events Each event's name, and its listeners' signature.
 */
export class Emitter {
  /** @type {{[Name in keyof Events]?: Events[Name][]}} */
  #listeners = {};

  /** @template {keyof Events} Name @param {Name} name @param {Events[Name]} listener */
  on(name, listener) {
    this.#listeners[name] ??= [];
    this.#listeners[name].push(listener);
  }

  /**
   * Calls the listeners at once, and resolves when all have finished.
   * @template {keyof Events} Name @param {Name} name @param {Parameters<Events[Name]>} args
   */
  emit(name, ...args) {
    return Promise.all((this.#listeners[name] ?? []).map((listener) => listener(...args)));
  }
}
