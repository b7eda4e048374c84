/* Written in old JavaScript, so that a browser too old for the rest can still say so. */

(() => {
  var words = /** @type {HTMLElement} */ (document.getElementById("starting"));
  var script = document.createElement("script");
  var able =
    "HTMLDialogElement" in window &&
    "WebSocket" in window &&
    "findLast" in Array.prototype &&
    CSS.supports("translate", "1px");
  if (!able) {
    words.textContent =
      "This browser is too old for Thieves. Update it, or open this link in Chrome, Firefox or Safari from 2022 or later.";
    return;
  }
  script.type = "module";
  script.src = "main.js";
  script.onerror = () => {
    words.textContent = "Part of this page did not arrive. Check your connection, and reload it.";
  };
  document.head.appendChild(script);
})();
