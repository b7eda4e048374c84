/** What lies under and over the cards: the piles' outlines, their marks, and the buttons that name them. */

import { counted, SUIT_NAMES, spokenCard } from "../client/words.js";
import { h } from "../parts/dom.js";
import { icon, suitIcon } from "../parts/icons.js";
import { HOME, makeCard, STOCK, WASTE } from "../protocol/cards.js";
import { FACE_DOWN } from "../protocol/generated.js";
import { CARD_SHAPE } from "./layout.js";

/** @import {Marks} from "./board.js" */
/** @import {Box, Layout} from "./layout.js" */
/** @import {Place, Spot} from "./places.js" */

export const COLUMN_KEYS = "1234567890-=]";

/** @param {Box} box */
const styleOf = ({ x, y, width, height }) => ({
  left: `${Math.round(x)}px`,
  top: `${Math.round(y)}px`,
  width: `${width}px`,
  height: `${Math.round(Math.min(width * CARD_SHAPE, height))}px`,
  "font-size": `${width}px`,
});

/** The top card first, since it is the one that matters. @param {Uint8Array} cards */
function contents(cards) {
  const [top, ...rest] = Array.from(cards, spokenCard).reverse();
  return top ? `${top}${rest.length ? `, on ${rest.join(", ")}` : ""}` : "empty";
}

/**
 * @param {Wire.GameInfo} game @param {Wire.Board} board @param {Layout} layout @param {Place[]} places
 * @param {Marks} marks @param {(spot: Spot) => void} [press]
 */
export function pilesView(game, board, layout, places, marks, press) {
  const redeal = !board.stock && board.waste.length > 0 && board.pass_number < game.passes;
  const under = [
    layout.homes.map((box, index) => h(".slot", { style: styleOf(box) }, suitIcon(index >> 1))),
    layout.columns.map((box) => h(".slot", { style: styleOf(box) })),
    h(".slot", { style: styleOf(layout.waste) }),
    h(".slot", { style: styleOf(layout.stock) }, redeal && icon("redeal")),
    h(
      ".count",
      { style: styleOf(layout.stock), "aria-hidden": "true" },
      board.stock > 0 && h("span", board.stock),
      game.passes > 1 && h("small", `Pass ${board.pass_number}/${game.passes}`),
    ),
  ];
  if (!press) return under;

  /** @param {Spot} spot @param {Box} box @param {string} name */
  const button = (spot, box, name, key = "", target = marks.targets?.includes(spot.pile)) =>
    h("button.pile", {
      style: styleOf(box),
      class: target && "target",
      "aria-label": name,
      "data-pile": spot.pile,
      "data-caption": key,
      "data-goes": marks.playable?.get(spot.pile),
      onclick: () => press(spot),
    });
  /** @param {number} pile */
  const top = (pile) => ({ pile, length: 1, card: null });
  const stock = redeal ? "empty, press to redeal" : counted(board.stock, "card");
  const pass = game.passes > 1 ? `, pass ${board.pass_number} of ${game.passes}` : "";
  const waste = board.waste.filter((card) => card !== FACE_DOWN);
  const pickedSuit = Math.floor((marks.picked?.card ?? -1) / 13);
  return [
    under,
    button(top(STOCK), layout.stock, `Stock: ${stock}${pass}`),
    button(top(WASTE), layout.waste, `Waste: ${contents(waste)}`, "W"),
    board.columns.map((cards, pile) => {
      const box = places.findLast((place) => place.pile === pile)?.box ?? layout.columns[pile];
      return button(top(pile), box, `Column ${pile + 1}: ${contents(cards)}`, COLUMN_KEYS[pile]);
    }),
    layout.homes.map((box, index) => {
      const [suit, height] = [index >> 1, board.foundations[index]];
      const card = height ? makeCard(height, suit) : null;
      const name = `Home, ${SUIT_NAMES[suit]}: ${card === null ? "empty" : spokenCard(card)}`;
      const target = marks.targets?.includes(HOME) && suit === pickedSuit;
      return button({ pile: HOME, length: 1, card }, box, name, "", Boolean(target));
    }),
  ];
}
