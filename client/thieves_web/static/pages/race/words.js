/** How a race's terms are put into words. */

import { isPractice } from "../../client/state.js";
import { dotted, spellTime } from "../../client/words.js";

const WATCHING = {
  live: "Spectators see the boards live",
  fair: "Spectators see only cards that every racer has seen",
  after: "Spectators see the boards afterwards",
};

/** What goes under the game's title. @param {Wire.RaceView} race */
export const raceDetail = (race) =>
  dotted(
    race.title,
    isPractice(race) && "Practice",
    race.options.deal && `Deal ${race.options.deal}`,
    race.options.best_of > 1 && `Game ${race.game_number} of ${race.options.best_of}`,
    race.rated && "Rated",
    race.grade && `Winnable, ${race.grade}`,
  );

/** @param {Wire.RaceView} race */
export function raceTerms({ options, grade }) {
  const deal = options.winnable || grade ? "A secret deal, proven winnable" : "A secret random deal";
  return [
    options.deal ? `Deal ${options.deal}` : deal,
    `Most cards home in ${spellTime(options.limit)} wins`,
    options.best_of > 1 ? `Best of ${options.best_of}` : "",
    options.take_back ? "Cards may come back from home" : "",
    options.waste === "top" ? "Only the top of the waste shows" : "",
    options.watch ? WATCHING[options.watch] : "",
  ].filter(Boolean);
}

/** @param {Wire.Result} result */
export const matchScore = ({ places }) =>
  [...places]
    .sort((one, other) => other.wins - one.wins)
    .map(({ name, wins }) => `${name} ${wins}`)
    .join(", ");

/** @param {Wire.Result} result */
export const lastGameWords = (result) =>
  `Last game: ${result.places.map(({ name, home }) => `${name} ${home} home`).join(", ")}. Games so far: ${matchScore(result)}.`;
