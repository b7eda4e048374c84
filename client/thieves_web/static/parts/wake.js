/** Keeps the screen on until the returned function is called. Plain http has no wake lock, and does without. */
export function keepAwake() {
  /** @type {Promise<WakeLockSentinel | null> | undefined} */
  let lock;
  // A browser lets go of the lock whenever the page is hidden.
  function take() {
    if (!document.hidden) lock = navigator.wakeLock?.request("screen").catch(() => null);
  }
  take();
  document.addEventListener("visibilitychange", take);
  return () => {
    document.removeEventListener("visibilitychange", take);
    lock?.then((it) => it?.release());
  };
}
