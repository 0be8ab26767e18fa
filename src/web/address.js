// Keeps the page and the fragment of its address in step, so that links, reloading and Back all find the same place.

const ADDRESS_RETRY_MILLISECONDS = 500;
let addressRetry = 0;

/**
 * Calls `open` with the fragment now, and whenever the reader goes to another.
 * @param {(fragment: string) => void} open
 */
export function followAddress(open) {
  const follow = () => {
    clearTimeout(addressRetry);
    open(location.hash.slice(1));
  };
  history.scrollRestoration = "manual";
  addEventListener("hashchange", follow);
  follow();
}

/**
 * Writes the place that the page has gone to by itself. With `pushState`, Back returns to the place before.
 * @param {string} link begins with `#`
 * @param {"replaceState" | "pushState"} [method]
 */
export function showAddress(link, method = "replaceState") {
  const isShown = () => (location.hash || "#") === link;
  clearTimeout(addressRetry);
  if (isShown()) return;
  try {
    history[method](null, "", link);
  } catch {
    // Browsers refuse frequent changes, as when a key is held down. Some throw, and others ignore the call.
  }
  if (!isShown()) addressRetry = setTimeout(() => showAddress(link, method), ADDRESS_RETRY_MILLISECONDS);
}
