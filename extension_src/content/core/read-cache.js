// A cache that lasts for one synchronous read of the page.

/** @type {Map<unknown, Map<unknown, unknown>> | null} */
let readCache = null;

/** Runs code that only reads the page, so that costly look-ups are made once.
 * @template T @param {() => T} read @returns {T} */
export function withReadCache(read) {
  if (readCache) return read();
  readCache = new Map();
  try {
    return read();
  } finally {
    readCache = null;
  }
}

/** @template K, T @param {(key: K) => T} compute @returns {(key: K) => T} `compute`, cached within `withReadCache` */
export function cachedPerRead(compute) {
  return (key) => {
    if (!readCache) return compute(key);
    let known = readCache.get(compute);
    if (!known) {
      known = new Map();
      readCache.set(compute, known);
    }
    if (!known.has(key)) known.set(key, compute(key));
    return /** @type {T} */ (known.get(key));
  };
}
