/* Written in old JavaScript, so that a browser too old for the rest can still say so. */

(() => {
  var ROUNDS = 8;
  var PAUSE = 400;
  var words = /** @type {HTMLElement} */ (document.getElementById("starting"));
  var script = document.createElement("script");
  var mending = false;
  var able =
    "HTMLDialogElement" in window &&
    "WebSocket" in window &&
    "findLast" in Array.prototype &&
    CSS.supports("translate", "1px");

  /** @param {string} url */
  function arrives(url) {
    return fetch(url)
      .then((answer) => answer.blob().then(() => answer.ok))
      .catch(() => false);
  }

  /** A browser never asks twice for a module that failed, so this fills its cache and then reloads.
   * After some rounds it reloads regardless, since an upgrade may have taken these files away.
   * @param {number} round */
  function refetch(round) {
    var links = Array.from(document.querySelectorAll("link"));
    var needed = round < ROUNDS ? links.map((link) => link.href) : ["/"];
    setTimeout(
      () =>
        Promise.all(needed.map(arrives)).then((arrived) =>
          arrived.every(Boolean) ? location.reload() : refetch(round + 1),
        ),
      PAUSE * (1 + Math.random()),
    );
  }

  function mend() {
    if (mending) return;
    mending = true;
    words.textContent = "Part of this page did not arrive. Trying again…";
    refetch(0);
  }

  /** @param {HTMLLinkElement} link */
  function unstyled(link) {
    try {
      return link.rel === "stylesheet" && !(link.sheet || { cssRules: [] }).cssRules.length;
    } catch (_unreadable) {
      return true;
    }
  }

  if (!able) {
    words.textContent =
      "This browser is too old for Thieves. Update it, or open this link in Chrome, Firefox or Safari from 2022 or later.";
    return;
  }
  script.type = "module";
  script.src = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=modulepreload]")).href;
  script.onerror = mend;
  addEventListener("load", () => Array.from(document.querySelectorAll("link")).some(unstyled) && mend());
  document.head.appendChild(script);
})();
