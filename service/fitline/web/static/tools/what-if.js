// Rescales, shifts, standardizes or swaps x and y, and draws the fit before and after the transformation.

import { requestAnalysis } from "../api/analyses.js";
import { createPageError } from "../api/client.js";
import { createLineMark, createMeanPointMark } from "../chart/fit-marks.js";
import { formatFitHeader } from "../chart/header.js";
import { buildCirclesPath, buildLinePath, buildXOnYLinePath } from "../chart/paths.js";
import { buildScene } from "../chart/scene.js";
import { createTypedSource, getAxisLabels } from "../state/data-source.js";
import { notifyChange } from "../state/store.js";
import { createParagraph, getElement } from "../ui/dom.js";
import { formatMinusSigns, formatNumber, roundToSignificantDigits } from "../ui/format.js";
import { parseNumberField } from "../ui/parse-number.js";

const READ_ONLY_MESSAGE =
  "What if can download only data that is in the table. Reset it to download the original data.";
const form = getElement("#transformation-form");

/** Returns `settings` with the factors and amounts as numbers. */
function parseSettings(settings, parseOptions) {
  const entries = ["x", "y"].flatMap((variable) => {
    const parseSetting = (name, label, defaultText) => [
      name,
      parseNumberField(settings[name].trim() || defaultText, label, parseOptions),
    ];
    const factorEntry = parseSetting(`rescale_${variable}`, `Multiply ${variable} by`, "1");
    if (factorEntry[1] === 0)
      throw createPageError(`Multiplying by 0 would make ${variable} constant. Type another factor.`);
    return [factorEntry, parseSetting(`shift_${variable}`, `Add to ${variable}`, "0")];
  });
  return { ...settings, ...Object.fromEntries(entries) };
}

const getScaleFactor = (settings, variable) => settings[`rescale_${variable}`];
const getShiftAmount = (settings, variable) => settings[`shift_${variable}`];

function buildSteps(settings) {
  return [
    ...["x", "y"].flatMap((variable) => {
      const factor = getScaleFactor(settings, variable);
      const amount = getShiftAmount(settings, variable);
      return [
        factor !== 1 && { op: `rescale_${variable}`, factor },
        amount !== 0 && { op: `shift_${variable}`, amount },
      ];
    }),
    settings.standardize && { op: "standardize" },
    settings.swap_axes && { op: "swap_axes" },
  ].filter(Boolean);
}

/** Returns the function that the steps apply to `variable`, using the mean and SD in `originalFit`. */
function createTransform(settings, originalFit, variable) {
  const factor = getScaleFactor(settings, variable);
  const mean = originalFit[`mean_${variable}`];
  const standardDeviation = originalFit.population[`sd_${variable}`];
  if (settings.standardize) return (value) => (Math.sign(factor) * (value - mean)) / standardDeviation;
  return (value) => value * factor + getShiftAmount(settings, variable);
}

/** Returns the function that the steps apply to an [x, y] pair. */
function createPointTransform({ before, settings }) {
  const [transformX, transformY] = ["x", "y"].map((variable) => createTransform(settings, before, variable));
  return ([x, y]) => applySwap([transformX(x), transformY(y)], settings);
}

const applySwap = (pair, settings) => (settings.swap_axes ? pair.toReversed() : pair);

/** A transformed variable is no longer in the unit that its label gives in parentheses. */
function formatAxisLabels(labels, { before, after, settings }) {
  const formatLabel = (label, axis) => {
    const [factor, amount] = [getScaleFactor, getShiftAmount].map((getValue) =>
      getValue(settings, "xy"[axis]),
    );
    const isDays = axis === 0 && before.x_origin && !after.x_origin;
    const name = isDays
      ? `days since ${before.x_origin}`
      : label.replace(/(?<=\S)\s*[([][^()[\]]*[)\]]$/, "");
    if (settings.standardize) return `${name}, standardized`;
    if (factor === 1 && amount === 0) return isDays ? name : label;
    const shift = amount ? ` ${amount < 0 ? "−" : "+"} ${formatNumber(Math.abs(amount))}` : "";
    return `${factor === 1 ? "" : `${formatNumber(factor)} × `}${name}${shift}`;
  };
  return applySwap(labels.map(formatLabel), settings);
}

/** Returns the fitted points after the steps, at their own row indexes. */
function buildTransformedSource(context) {
  const { source, settings, toolResult } = context;
  const transformPoint = createPointTransform(toolResult);
  const columns = formatAxisLabels(getAxisLabels(source), { ...toolResult, after: {} }).map((name) => [
    name,
    source.rowNumbers.map(() => null),
  ]);
  for (const { rowIndex, x, y } of buildScene({}, settings, context).points) {
    transformPoint([x, y]).forEach((value, axis) => {
      // Rounding to 15 digits removes the floating-point error of a product such as 0.1 × 3.
      columns[axis][1][rowIndex] = roundToSignificantDigits(value, 15);
    });
  }
  return createTypedSource(columns);
}

export const whatIfTool = {
  isLinearOnly: true,
  replacesFitMarks: true,

  async fetchResult({ fetchAnalysis, source, settings: textSettings }) {
    const settings = parseSettings(textSettings, source.parseOptions);
    const steps = buildSteps(settings);
    return steps.length ? { ...(await fetchAnalysis("what-if", { steps })), settings } : null;
  },

  overrideDownloadRequest(context) {
    if (context.toolError) throw context.toolError;
    if (!context.toolResult) return null;
    if (!context.source.isEditable)
      throw createPageError(READ_ONLY_MESSAGE, { actions: [["Reset What if", () => form.reset()]] });
    const snapshot = { source: buildTransformedSource(context), dateOrigin: null };
    return (analysis, options) => requestAnalysis(snapshot, analysis, options);
  },

  overrideScene({ points, domainPoints, axisLabels, dateOrigin }, { fit, toolResult }) {
    if (!toolResult)
      return { marks: [createLineMark("fitted-line", "Least-squares line", fit), createMeanPointMark(fit)] };
    const { before, after, settings } = toolResult;
    // The swap also applies to the original points and line, so that each axis shows one variable.
    const swapPoint = (pair) => applySwap(pair, settings);
    const transformPoint = createPointTransform(toolResult);
    const originalPoints = points.map(({ x, y }) => [x, y]);
    const originalLinePath = settings.swap_axes ? buildXOnYLinePath(before) : buildLinePath(before);
    return {
      isEditable: false,
      axisLabels: formatAxisLabels(axisLabels, toolResult),
      dateOrigin: after.x_origin ? dateOrigin : null,
      domainPoints: [...domainPoints.map(swapPoint), ...domainPoints.map(transformPoint)],
      marks: [
        { className: "original-points", path: buildCirclesPath(originalPoints.map(swapPoint)) },
        { className: "reference-line", legendLabel: "Original line", path: originalLinePath },
        createLineMark("fitted-line", "Line for the transformed data", after),
        { className: "transformed-points", path: buildCirclesPath(originalPoints.map(transformPoint)) },
        createMeanPointMark(after),
      ],
    };
  },

  overrideHeader: ({ toolResult }) =>
    toolResult &&
    formatFitHeader(
      toolResult.after,
      `Before the transformation: ${formatMinusSigns(toolResult.before.equation)}.`,
    ),

  renderOutput: ({ toolResult }) =>
    (toolResult?.steps ?? []).map(({ effect }) => createParagraph(effect, "note")),
};

// The reset event fires before the controls are reset.
form.addEventListener("reset", () => setTimeout(notifyChange));
