/** Cards home over time: the server's chart, carried on from the scores that follow it. */
export class Timeline {
  /** For each seat, when each card now home got there. @type {Record<number, number[] | undefined>} */
  reached;
  /** Not so for a racer who came back midway, until the server sends its chart. */
  isWhole;

  /** @param {Wire.Chart} [chart] */
  constructor(chart) {
    this.reached = { ...chart?.seats };
    this.isWhole = Boolean(chart);
  }

  /** @param {Wire.Racer[]} racers @param {number} time on the race's clock */
  note(racers, time) {
    this.isWhole ||= racers.every((racer) => !racer.home);
    for (const { seat, home } of racers) {
      const times = this.reached[seat] ?? [];
      const latest = Math.max(time, times.at(-1) ?? 0);
      this.reached[seat] = Array.from({ length: home }, (_, index) => times[index] ?? latest);
    }
  }
}

/** The race's own clock. @param {Wire.RaceView} race @param {number} now the server's */
export function elapsed(race, now) {
  if (race.phase !== "racing") return race.elapsed;
  return Math.max(Math.min(now, race.ends_at || now) - race.starts_at, 0);
}
