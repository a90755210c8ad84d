// The marks of a fitted model: its line or curve, bands, residuals, mean point and regression of x on y.

import { showsXOnY } from "../state/settings.js";
import { formatLine, formatMinusSigns } from "../ui/format.js";
import {
  buildBandPath,
  buildDiamondsPath,
  buildLinePath,
  buildPolylinePath,
  buildSegmentsPath,
  buildXOnYLinePath,
  evaluateLine,
} from "./paths.js";

const CURVE_SEGMENT_COUNT = 60;
const GROUP_COLOR_COUNT = 7;
const MAX_LEGEND_GROUPS = 14;

/** Fetches the predictions over the x domain [min, max] and, for a nonlinear model, the residuals. */
export async function fetchCurveData({ fetchAnalysis, settings, modelOptions, source }, [min, max]) {
  const isLinear = modelOptions.model === "linear";
  const requiresPositiveX = ["logarithmic", "power"].includes(modelOptions.model);
  // One extra segment at each end puts the vertical edges of a band outside the clip region.
  const xValues = Array.from(
    { length: CURVE_SEGMENT_COUNT + 3 },
    (_, index) => min + ((max - min) * (index - 1)) / CURVE_SEGMENT_COUNT,
  ).filter((x) => x > 0 || !requiresPositiveX);
  const [predictionResponse, residualResponse] = await Promise.all([
    (settings.bands || !isLinear) && fetchAnalysis("predictions", { at: xValues }),
    settings.show_residuals && !isLinear && source.isEditable && fetchAnalysis("residuals"),
  ]);
  return { predictions: predictionResponse?.predictions ?? [], residuals: residualResponse?.rows ?? [] };
}

export const createMeanPointMark = (fit) => ({
  className: "mean-point",
  legendLabel: "Mean point",
  path: buildDiamondsPath([[fit.mean_x, fit.mean_y]]),
});

export const createLineMark = (className, legendLabel, line) => ({
  className,
  legendLabel,
  path: buildLinePath(line),
});

const createCurveMark = (predictions) => ({
  className: "fitted-line",
  legendLabel: "Fitted curve",
  path: buildPolylinePath(predictions.map(({ at, predicted }) => [at, predicted])),
});

function createBandMark(type, predictions) {
  const intervals = predictions.map((prediction) => [
    prediction.at,
    ...(prediction[`${type}_interval`] ?? [NaN, NaN]),
  ]);
  return { className: `${type}-band`, legendLabel: `95% ${type} band`, path: buildBandPath(intervals) };
}

function createResidualsMark(observations) {
  const segments = observations.map(({ x, y, predicted }) => [
    [x, y],
    [x, predicted],
  ]);
  return { className: "residual-lines", path: buildSegmentsPath(segments) };
}

/** Returns the class of a group's points and line. Past seven groups, the colours repeat. */
export const getGroupClassName = (groupIndex) => `group-${groupIndex % GROUP_COLOR_COUNT}`;

/** Each line spans its own group's range of x. */
export const createGroupMarks = (groups) =>
  groups
    .map(({ group, fit }, index) => ({
      className: `group-line ${getGroupClassName(index)}`,
      legendLabel: index < MAX_LEGEND_GROUPS ? String(group) : null,
      path: buildPolylinePath(fit?.range_x.map((x) => [x, evaluateLine(fit, x)]) ?? []),
    }))
    .toReversed();

/** Returns the marks in drawing order, from back to front. */
export function createFitMarks(
  { fit, theilSenFit, curveData: { predictions, residuals } },
  points,
  settings,
) {
  const isLinear = fit.model === "linear";
  const observations = isLinear
    ? points.map(({ x, y }) => ({ x, y, predicted: evaluateLine(fit, x) }))
    : residuals;
  const hasBands = settings.bands && fit.residual_sd > 0;
  // A weighted fit has no prediction interval.
  const hasPredictionBand = hasBands && predictions.some((prediction) => prediction.prediction_interval);
  const hasXOnYLine = showsXOnY(settings) && isLinear && fit.x_on_y;
  return [
    hasPredictionBand && createBandMark("prediction", predictions),
    hasBands && createBandMark("confidence", predictions),
    settings.show_residuals && createResidualsMark(observations),
    hasXOnYLine && {
      className: "x-on-y-line",
      legendLabel: `Regression of x on y: ${formatLine(fit.x_on_y, "x", "y")}`,
      path: buildXOnYLinePath(fit.x_on_y),
    },
    theilSenFit &&
      createLineMark(
        "theil-sen-line",
        `Resistant line: ${formatMinusSigns(theilSenFit.equation ?? "")}`,
        theilSenFit,
      ),
    isLinear ? createLineMark("fitted-line", "Least-squares line", fit) : createCurveMark(predictions),
    isLinear && createMeanPointMark(fit),
  ].filter(Boolean);
}
