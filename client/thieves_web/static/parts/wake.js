/** Keeps the screen on until the returned function is called. Plain http has no wake lock, and does without. */
export function keepAwake() {
  /** @type {Promise<WakeLockSentinel | null> | undefined} */
  let lock;
  // A browser lets go of the lock whenever the page is hidden, and Safari grants it only just after a tap.
  const signs = ["visibilitychange", "pointerup", "keydown"];
  function take() {
    if (document.hidden || lock) return;
    lock = navigator.wakeLock?.request("screen").catch(() => null);
    lock?.then((held) => (held ? held.addEventListener("release", forget) : forget()));
  }
  function forget() {
    lock = undefined;
  }
  take();
  for (const sign of signs) document.addEventListener(sign, take);
  return () => {
    for (const sign of signs) document.removeEventListener(sign, take);
    lock?.then((it) => it?.release());
  };
}
