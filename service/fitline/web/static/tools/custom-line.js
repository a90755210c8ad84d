// Compares a line that the user sets with sliders to the least-squares line, and draws its squared residuals.

import { createPageError } from "../api/client.js";
import { chooseNiceStep, snapToStep } from "../chart/axis.js";
import { createLineMark, createMeanPointMark } from "../chart/fit-marks.js";
import { buildSquaredResidualPath } from "../chart/paths.js";
import { applySettings, getSettings } from "../state/settings.js";
import { changeSettings, notifyChange, state } from "../state/store.js";
import { createParagraph, createTable, getElement } from "../ui/dom.js";
import { formatNumber } from "../ui/format.js";
import { parseNumber, parseNumberField } from "../ui/parse-number.js";

// Fewer than the pixels of a slider on a phone, so that a finger can reach every step.
const SLIDER_STEP_COUNT = 200;
// The slope slider's maximum, as a multiple of (range of y) / (range of x).
const MAX_SLOPE_FACTOR = 2;
const OUT_OF_RANGE_MESSAGE = "The slope is too large or too small for the sliders. Change the units.";

// Null while the sliders cannot represent the fit.
let currentFit = null;

/** A coefficient is NaN while its text is not a number. */
function getCustomLine() {
  const parseCoefficient = (text) => parseNumber(text.trim() || "0", state.source.parseOptions.decimal_mark);
  const { slope, intercept } = getSettings();
  return { slope: parseCoefficient(slope), intercept: parseCoefficient(intercept) };
}

/** Returns the intercept with the least sum of squares for `slope`: the line through the mean point. */
const computeBestIntercept = (fit, slope) =>
  slope === fit.slope ? fit.intercept : fit.mean_y - slope * fit.mean_x;

/** The step nearest to `optimum` stands for `optimum` itself, which is seldom a round number. */
const snapToOptimum = (value, step, optimum) => (value === snapToStep(optimum, step) ? optimum : value);
const readSlider = ({ valueAsNumber, step }, optimum) => snapToOptimum(valueAsNumber, Number(step), optimum);

const computeNonzeroWidth = ([min, max]) => max - min || Math.abs(max) || 1;
const chooseSliderStep = (halfWidth) => chooseNiceStep((2 * halfWidth) / SLIDER_STEP_COUNT);

// Far from x = 0, as with years, one slider step about the origin would rotate the line out of the chart.
const choosePivotX = (fit) => (Math.abs(fit.mean_x) > 2 * computeNonzeroWidth(fit.range_x) ? fit.mean_x : 0);

const computeSlopeHalfWidth = (fit) =>
  MAX_SLOPE_FACTOR *
  Math.max(computeNonzeroWidth(fit.range_y) / computeNonzeroWidth(fit.range_x), 0.6 * Math.abs(fit.slope));
const computeInterceptHalfWidth = (fit) =>
  computeNonzeroWidth(fit.range_y) + computeSlopeHalfWidth(fit) * Math.abs(fit.mean_x - choosePivotX(fit));
const chooseInterceptStep = (fit) => chooseSliderStep(computeInterceptHalfWidth(fit));

function configureSlider(slider, midpoint, halfWidth, value) {
  const step = chooseSliderStep(halfWidth);
  Object.assign(slider, {
    min: snapToStep(midpoint - halfWidth, step),
    max: snapToStep(midpoint + halfWidth, step),
    step,
    value,
  });
}

function formatFeedback(candidate, minSse, fit) {
  const { slope, intercept } = getCustomLine();
  const isThroughMeanPoint = candidate.through_mean_point || intercept === computeBestIntercept(fit, slope);
  if ((isThroughMeanPoint && slope === fit.slope) || formatNumber(candidate.sse) === formatNumber(minSse))
    return "No line has a smaller sum, to the digits shown.";
  const side = candidate.sum_of_residuals > 0 ? "below" : "above";
  const hint = isThroughMeanPoint
    ? "It passes through the mean point, as the least-squares line does, so now adjust the slope."
    : `It passes ${side} the mean point, and the least-squares line passes through it.`;
  return `Your line's sum is ${formatNumber(candidate.excess_sse)} more than the minimum. ${hint}`;
}

export const customLineTool = {
  isLinearOnly: true,
  replacesFitMarks: true,

  fetchResult({ fetchAnalysis, fit, source }) {
    const isRepresentable =
      fit.slope !== null && chooseSliderStep(computeSlopeHalfWidth(fit)) && chooseInterceptStep(fit);
    currentFit = isRepresentable ? fit : null;
    if (!currentFit) throw createPageError(OUT_OF_RANGE_MESSAGE);
    // The initial line is the intercept-only model: y = mean of y, rounded to a slider step.
    if (!getSettings().slope && !getSettings().intercept) {
      applySettings({ slope: 0, intercept: snapToStep(fit.mean_y, chooseInterceptStep(fit)) });
    }
    const [slope, intercept] = ["Slope", "Intercept"].map((label) =>
      parseNumberField(getSettings()[label.toLowerCase()].trim() || "0", label, source.parseOptions),
    );
    return fetchAnalysis("residuals", { candidate_slope: slope, candidate_intercept: intercept, limit: 1 });
  },

  overrideScene({ points }, { fit }) {
    const line = getCustomLine();
    return {
      marks: [
        ...points.map((point, index) => ({
          className: "squared-residual",
          legendLabel: index ? null : "Squared residual",
          path: buildSquaredResidualPath(point, line),
        })),
        createLineMark("reference-line", "Least-squares line", fit),
        createLineMark("custom-line", "Your line", line),
        createMeanPointMark(fit),
      ],
    };
  },

  renderOutput({ fit, toolResult: { candidate, sse } }) {
    const { slope, intercept } = getCustomLine();
    const interceptMidpoint = fit.mean_y - slope * choosePivotX(fit);
    configureSlider(getElement("#slope-slider"), 0, computeSlopeHalfWidth(fit), slope);
    configureSlider(
      getElement("#intercept-slider"),
      interceptMidpoint,
      computeInterceptHalfWidth(fit),
      intercept,
    );
    const rows = [
      ["Your line", formatNumber(candidate.sse)],
      ["Least-squares line", formatNumber(sse)],
    ];
    return [
      createTable(["Line", "Sum of squared residuals"], rows),
      createParagraph(formatFeedback(candidate, sse, fit)),
    ];
  },
};

getElement("#slope-slider").addEventListener("input", ({ target }) => {
  if (!currentFit) return;
  const { slope, intercept } = getCustomLine();
  const newSlope = readSlider(target, currentFit.slope);
  const pivotX = choosePivotX(currentFit);
  let newIntercept = intercept;
  if (pivotX) {
    // A line through the mean point stays on it.
    newIntercept =
      intercept === computeBestIntercept(currentFit, slope)
        ? computeBestIntercept(currentFit, newSlope)
        : snapToStep(intercept + (slope - newSlope) * pivotX, chooseInterceptStep(currentFit) / 100);
  }
  if (newSlope === currentFit.slope)
    newIntercept = snapToOptimum(newIntercept, chooseInterceptStep(currentFit), currentFit.intercept);
  applySettings({ slope: newSlope, ...(Number.isFinite(newIntercept) && { intercept: newIntercept }) });
  notifyChange({ isContinuous: true });
});

getElement("#intercept-slider").addEventListener("input", ({ target }) => {
  if (!currentFit) return;
  // Only the least-squares slope has a special step, so that other intercepts stay round.
  const isBestSlope = getCustomLine().slope === currentFit.slope;
  applySettings({ intercept: isBestSlope ? readSlider(target, currentFit.intercept) : target.value });
  notifyChange({ isContinuous: true });
});

getElement("#use-least-squares-line").addEventListener("click", () => {
  if (currentFit) changeSettings({ slope: currentFit.slope, intercept: currentFit.intercept });
});
