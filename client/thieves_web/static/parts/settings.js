/** This browser's preferences. */

import { recall, remember } from "../client/storage.js";
import { checkbox, select } from "./widgets.js";

const DEFAULTS = {
  theme: "auto",
  fourColours: false,
  autoPlay: false,
  tapPicks: false,
  marks: true,
  sound: true,
  twoRows: true,
};
const DARK = matchMedia("(prefers-color-scheme: dark)");

export const settings = { ...DEFAULTS, ...recall("settings", DEFAULTS) };

function apply() {
  const root = document.documentElement;
  root.dataset.theme = settings.theme === "auto" ? (DARK.matches ? "dark" : "light") : settings.theme;
  root.classList.toggle("four-colours", settings.fourColours);
}
DARK.addEventListener("change", apply);
apply();

/** @param {Partial<typeof DEFAULTS>} changes */
export function changeSettings(changes) {
  remember("settings", Object.assign(settings, changes));
  apply();
}

export function settingsDialog() {
  /** @param {string} label @param {Exclude<keyof typeof DEFAULTS, "theme">} name */
  const toggle = (label, name) =>
    checkbox(label, { checked: settings[name], onchange: () => changeSettings({ [name]: !settings[name] }) });
  const themes = Object.entries({ auto: "As my device", light: "Light", dark: "Dark" });
  return [
    select("Look", themes, settings.theme, (theme) => changeSettings({ theme })),
    toggle("Four colours, one for each suit", "fourColours"),
    toggle("Mark the cards that can move", "marks"),
    toggle("Auto-play: safe cards go home by themselves", "autoPlay"),
    toggle("A tap picks a card up, and another places it", "tapPicks"),
    toggle("Larger cards, in two rows, on an upright phone", "twoRows"),
    toggle("Sounds, at the table and for news", "sound"),
  ];
}
