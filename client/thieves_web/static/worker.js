/** The service worker: it shows pushed news, and says so when there is no network.
 * It keeps no copy of the page, so an upgrade can never leave an old one behind. */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

const NO_NETWORK = `<!doctype html><html lang="en"><meta charset="utf-8"><title>No connection · Thieves</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<body style="margin:30vh 2rem;background:#123a2e;color:#fff;font:1.1rem system-ui;text-align:center">
<main><h1>No connection</h1><p>You are offline, or the server cannot be reached. This page keeps trying.</p></main>
<script>setInterval(() => fetch("/version").then((it) => it.ok && location.reload(), () => {}), 2000)</script>`;

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("fetch", (event) => {
  if (event.request.mode !== "navigate") return;
  const apology = () => new Response(NO_NETWORK, { headers: { "Content-Type": "text/html; charset=utf-8" } });
  event.respondWith(fetch(event.request).catch(apology));
});

// Safari ends a subscription whose pushes show nothing, so each one is shown, also beside an open page.
worker.addEventListener("push", (event) => {
  const { title = "Thieves", text, tag, route = "/" } = event.data?.json() ?? {};
  const options = { body: text, tag, renotify: Boolean(tag), data: route, icon: "/icon-192.png" };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(lead(event.notification.data));
});

/** An open page is used if there is one, since a second would take its seat. @param {string} route */
async function lead(route) {
  const [page] = await worker.clients.matchAll({ type: "window" });
  if (!page) return worker.clients.openWindow(`/#${route}`);
  page.postMessage(route);
  return page.focus();
}
