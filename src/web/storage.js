// What the browser keeps for the reader between visits. Where it refuses to, values last until the page is closed.

/** The number is the version of the stored values. */
const STORAGE_PREFIX = "rookery.1.";
/** @type {Map<string, string>} */
const unstored = new Map();

// Chromium now and then gives a local file an empty storage, until it is reloaded, if it asks before its first frame.
if (location.protocol === "file:") await new Promise(requestAnimationFrame);

/** @param {string} key */
export function recall(key) {
  try {
    return unstored.get(key) ?? localStorage.getItem(STORAGE_PREFIX + key) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} key
 * @param {string} value an empty one forgets the key
 */
export function remember(key, value) {
  try {
    if (value) localStorage.setItem(STORAGE_PREFIX + key, value);
    else localStorage.removeItem(STORAGE_PREFIX + key);
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}
