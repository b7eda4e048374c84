/** Pages that a first race does not need are fetched when they are first opened. */

import { Refusal } from "../protocol/errors.js";

/** @import {App} from "../app.js" */

/** @template Module @param {App} app @param {Promise<Module>} loading */
export const fetched = (app, loading) =>
  loading.catch(() => {
    // An upgrade may have taken the file away.
    app.outdated = true;
    throw new Refusal("unloaded", "part of this page could not be fetched");
  });
