// Renders the chart's axes, marks and legend as SVG.
// A mark is { className, legendLabel, path }: a class from chart.css, optional text, and a path from paths.js.

import { createElement, createSvgElement, getElement } from "../ui/dom.js";
import { computeTicks } from "./axis.js";

const MARGIN = { top: 8, right: 8, bottom: 44 };
const CHARACTER_WIDTH = 7.5;
// In axis lengths. Browsers cannot draw arbitrarily large coordinates.
const MAX_OVERFLOW = 1e4;
const LINE_SYMBOL = "M0 7H22";
const AREA_SYMBOL = "M1 2H21V12H1Z";
const LEGEND_SYMBOLS = {
  "confidence-band": AREA_SYMBOL,
  "prediction-band": AREA_SYMBOL,
  "extrapolation-region": AREA_SYMBOL,
  "mean-point": "M11 2l5 5l-5 5l-5 -5Z",
  "squared-residual": "M5 1H17V13H5Z",
};

/** The { x, y } scales of the most recent render. */
export let scales;

/** Returns a linear map between `domain`, in data units, and `range`, in pixels. */
function createScale(domain, range) {
  const [min, max] = domain;
  const [start, end] = range;
  return {
    domain,
    range,
    toPixel(value) {
      const fraction = Math.max(-MAX_OVERFLOW, Math.min(MAX_OVERFLOW, (value - min) / (max - min)));
      return start + fraction * (end - start);
    },
    toValue: (pixel) => min + ((pixel - start) / (end - start)) * (max - min),
  };
}

const estimateLabelWidth = (ticks) =>
  CHARACTER_WIDTH * Math.max(1, ...ticks.map(([, label]) => label.length));

const createLabel = (text, x, y, attributes) =>
  createSvgElement("text", { x, y, "text-anchor": "middle", ...attributes }, text);

export function renderChart({ axisLabels, dateOrigin, domains: [xDomain, yDomain], marks, description }) {
  const { width, height } = getElement("#chart").getBoundingClientRect();
  const yTicks = computeTicks(yDomain, Math.max(3, height / 55));
  const left = 32 + estimateLabelWidth(yTicks);
  const [top, right, bottom] = [MARGIN.top, width - MARGIN.right, height - MARGIN.bottom];
  scales = { x: createScale(xDomain, [left, right]), y: createScale(yDomain, [bottom, top]) };
  const xLabelWidth = estimateLabelWidth(computeTicks(xDomain, 6, dateOrigin));
  const xTicks = computeTicks(xDomain, Math.max(2, (right - left) / (xLabelWidth + 28)), dateOrigin);
  const gridLines = [
    ...xTicks.map(([value]) => `M${scales.x.toPixel(value)} ${top}V${bottom}`),
    ...yTicks.map(([value]) => `M${left} ${scales.y.toPixel(value)}H${right}`),
  ];
  const plotArea = { x: left, y: top, width: Math.max(0, right - left), height: Math.max(0, bottom - top) };
  const markElements = marks.map(({ className, path }) =>
    createSvgElement("path", { class: className, d: path(scales) }),
  );
  const svg = getElement("#chart-svg");
  svg.ariaLabel = description;
  svg.replaceChildren(
    createSvgElement("clipPath", { id: "plot-area" }, createSvgElement("rect", plotArea)),
    createSvgElement("path", { class: "grid-lines", d: gridLines.join("") }),
    createSvgElement("path", { class: "axis-lines", d: `M${left} ${top}V${bottom}H${right}` }),
    createSvgElement("g", { "clip-path": "url(#plot-area)" }, ...markElements),
    ...xTicks
      .filter(([value, label]) => scales.x.toPixel(value) + (label.length * CHARACTER_WIDTH) / 2 < width)
      .map(([value, label]) => createLabel(label, scales.x.toPixel(value), bottom + 17)),
    ...yTicks.map(([value, label]) =>
      createLabel(label, left - 6, scales.y.toPixel(value) + 4, { "text-anchor": "end" }),
    ),
    createLabel(axisLabels[0], (left + right) / 2, height - 6, { class: "axis-label" }),
    createLabel(axisLabels[1], -(top + bottom) / 2, 13, { class: "axis-label", transform: "rotate(-90)" }),
  );
  const labeledMarks = marks.filter((mark) => mark.legendLabel);
  getElement("#legend").replaceChildren(...labeledMarks.toReversed().map(createLegendEntry));
}

function createLegendEntry({ className, legendLabel }) {
  const symbol = createSvgElement("path", { class: className, d: LEGEND_SYMBOLS[className] ?? LINE_SYMBOL });
  const icon = createSvgElement("svg", { width: 22, height: 14, "aria-hidden": true }, symbol);
  return createElement("li", {}, icon, legendLabel);
}
