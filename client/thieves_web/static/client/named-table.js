/** The one table of an event that the server keeps me up to date with. */

/** @import {Client} from "./client.js" */

const RETRY_AFTER = 2000;

/** @param {Client} client */
export function namedTable(client) {
  const { state } = client;
  let naming = false;
  return {
    /** The event's view says which I have named, so one that a new link has forgotten is named again.
     * @param {string} title */
    want(title) {
      if (naming || !state.event || state.event.table === title) return;
      naming = true;
      client.submit({ type: "show_table", title }, (outcome) => {
        if ("type" in outcome) naming = false;
        else setTimeout(() => (naming = false), RETRY_AFTER);
      });
    },
    /** @param {string} title */
    get(title) {
      const { table, event } = state.latest;
      return table?.title === title && [event?.event, event?.race].includes(table.of) ? table : null;
    },
  };
}
