// Round values and times at which to mark a plot's axes.

const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;
const TIME_STEPS = [1, 5, 15, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * MINUTE);
const DAY_STEPS = [1, 2, 4, 7, 14, 28].map((days) => days * DAY);

/** About four values, from at most `low` to at least `high`. */
export function valueTicks(low, high) {
  const rough = (high - low) / 4;
  if (rough <= Math.abs(high) * 1e-12) return [low];
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((times) => times * unit >= rough);
  return multiples(step, Math.floor(low / step), Math.ceil(high / step));
}

/** At most about `most` times between `start` and `end`, none closer together than `least`. */
export function timeTicks(start, end, most, least) {
  const rough = Math.max((end - start) / most, least);
  const step = [...TIME_STEPS, ...DAY_STEPS].find((each) => each >= rough) ?? Math.ceil(rough / DAY) * DAY;
  const ticks = multiples(step, Math.ceil(start / step), Math.floor(end / step));
  return ticks.length ? ticks : [start];
}

/** Those of `times` that `place` puts at least `room` apart, for months and years, which have no round step. */
export const spread = (times, place, room) =>
  times.reduce((kept, time) => (kept.length && place(time) - place(kept.at(-1)) < room ? kept : [...kept, time]), []);

const multiples = (step, first, last) => Array.from({ length: last - first + 1 }, (_, at) => (first + at) * step);
