// Axis domains and tick marks. A domain is a [min, max] pair in data units.

import {
  MILLISECONDS_PER_DAY,
  formatEpochDays,
  formatMinusSigns,
  roundToSignificantDigits,
} from "../ui/format.js";

const DOMAIN_PADDING_RATIO = 0.12;
// A domain is reused while the data spans at least this fraction of it.
const MIN_FILL_RATIO = 0.4;
const MAX_TICK_COUNT = 50;
const DAYS_PER_SECOND = 1 / 86_400;
const MEAN_DAYS_PER_MONTH = 30.436875;
const TIME_STEPS_IN_DAYS = [1, 5, 15, 60, 300, 900, 3600, 10_800, 21_600, 43_200].map(
  (seconds) => seconds * DAYS_PER_SECOND,
);

function computeExtent(values) {
  const finiteValues = values.filter(Number.isFinite);
  return finiteValues.length ? [Math.min(...finiteValues), Math.max(...finiteValues)] : null;
}

/** Returns `previousDomain` while it still suits `values`, so that points do not move under the pointer. */
export function computeDomain(values, previousDomain) {
  const [min, max] = computeExtent(values) ?? previousDomain ?? [0, 10];
  if (previousDomain) {
    const [previousMin, previousMax] = previousDomain;
    const isFilled = values.length < 5 || max - min >= MIN_FILL_RATIO * (previousMax - previousMin);
    if (previousMin <= min && max <= previousMax && isFilled) return previousDomain;
  }
  const padding = (max - min) * DOMAIN_PADDING_RATIO || Math.abs(max) || 1;
  return [min - padding, max + padding];
}

/** Returns the smallest of 1, 2 or 5 times a power of ten that is at least `minStep`. */
export function chooseNiceStep(minStep) {
  const powerOfTen = Number(`1e${Math.floor(Math.log10(minStep))}`);
  return [1, 2, 5, 10].map((factor) => factor * powerOfTen).find((step) => step >= minStep);
}

/** Like chooseNiceStep, in days, but steps below a day are round numbers of seconds, minutes or hours. */
export const chooseDateStep = (minStep) =>
  TIME_STEPS_IN_DAYS.find((step) => step >= minStep) ?? chooseNiceStep(Math.max(1, minStep));

/** Returns the nearest multiple of `step`. Rounding to 15 digits removes the floating-point error. */
export const snapToStep = (value, step) => roundToSignificantDigits(Math.round(value / step) * step, 15);

function listMultiples([min, max], step) {
  const firstFactor = Math.ceil(min / step);
  const length = Math.min(MAX_TICK_COUNT, Math.floor(max / step) - firstFactor + 1);
  return Array.from({ length }, (_, index) => (firstFactor + index) * step);
}

/** Returns up to about `maxCount` [value, label] pairs. With a `dateOrigin`, values are days since it. */
export function computeTicks([min, max], maxCount, dateOrigin = null) {
  const minStep = (max - min) / maxCount;
  if (dateOrigin === null) {
    return listMultiples([min, max], chooseNiceStep(minStep))
      .map((value) => roundToSignificantDigits(value, 15))
      .map((value) => [value, formatMinusSigns(String(value))]);
  }
  const epochDomain = [min + dateOrigin, max + dateOrigin];
  const ticks =
    minStep < 20 ? computeDayTicks(epochDomain, minStep) : computeMonthTicks(epochDomain, minStep);
  return ticks.map(([epochDays, label]) => [epochDays - dateOrigin, label]);
}

const formatTimeOfDay = (epochDays) => formatEpochDays(epochDays).replace(/.*T|(?<=:\d\d):00Z|Z/g, "");

function computeDayTicks(epochDomain, minStep) {
  const formatLabel = minStep <= 0.5 ? formatTimeOfDay : formatEpochDays;
  return listMultiples(epochDomain, chooseDateStep(minStep)).map((epochDays) => [
    epochDays,
    formatLabel(epochDays),
  ]);
}

function computeMonthTicks(epochDomain, minStep) {
  const monthStep =
    [1, 2, 3, 6].find((months) => months * 30.4 >= minStep) ??
    12 * chooseNiceStep(Math.max(1, minStep / 365));
  const monthDomain = epochDomain.map((epochDays) => epochDays / MEAN_DAYS_PER_MONTH);
  return listMultiples(monthDomain, monthStep).map((month) => {
    const epochDays = Date.UTC(1970, month) / MILLISECONDS_PER_DAY;
    return [epochDays, formatEpochDays(epochDays).replace(monthStep < 12 ? /-01$/ : /-01-01$/, "")];
  });
}
