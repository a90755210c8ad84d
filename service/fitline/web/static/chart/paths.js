// Path builders. Each takes data coordinates, and returns a function from the chart's scales to SVG path data.

const filterFinite = (coordinates) => coordinates.filter((pair) => pair.every(Number.isFinite));
const formatPosition = (scales, [x, y]) =>
  `${scales.x.toPixel(x).toFixed(1)} ${scales.y.toPixel(y).toFixed(1)}`;

/** A coefficient that overflows a double is null. The result is then NaN, and the line is not drawn. */
export const evaluateLine = ({ slope, intercept }, x) => (slope ?? NaN) * x + (intercept ?? NaN);

export const buildPolylinePath = (coordinates) => (scales) =>
  filterFinite(coordinates)
    .map((pair, index) => (index ? "L" : "M") + formatPosition(scales, pair))
    .join("");

/** The line y = slope·x + intercept, over the x domain. */
export const buildLinePath = (line) => (scales) =>
  buildPolylinePath(scales.x.domain.map((x) => [x, evaluateLine(line, x)]))(scales);

/** The line x = slope·y + intercept, over the y domain. */
export const buildXOnYLinePath = (line) => (scales) =>
  buildPolylinePath(scales.y.domain.map((y) => [evaluateLine(line, y), y]))(scales);

export const buildSegmentsPath = (segments) => (scales) =>
  segments.map((endpoints) => buildPolylinePath(endpoints)(scales)).join("");

/** `intervals` holds [x, lower, upper] triples. */
export const buildBandPath = (intervals) =>
  buildPolylinePath([
    ...intervals.map(([x, lower]) => [x, lower]),
    ...intervals.map(([x, , upper]) => [x, upper]).reverse(),
  ]);

const buildMarkersPath = (marker, coordinates) => (scales) =>
  filterFinite(coordinates)
    .map((pair) => `M${formatPosition(scales, pair)}${marker}`)
    .join("");

export const buildCirclesPath = (coordinates) =>
  buildMarkersPath("m-6 0a6 6 0 1 0 12 0a6 6 0 1 0 -12 0", coordinates);
export const buildDiamondsPath = (coordinates) => buildMarkersPath("m0 -6l6 6l-6 6l-6 -6Z", coordinates);

/** The two regions of the plot area where x is outside [min, max]. */
export function buildExtrapolationPath([min, max]) {
  return ({ x, y }) =>
    [
      [x.range[0], x.toPixel(min)],
      [x.toPixel(max), x.range[1]],
    ]
      .map(([left, right]) => `M${left} ${y.range[0]}V${y.range[1]}H${right}V${y.range[0]}Z`)
      .join("");
}

/** A square whose side is the residual of `point` from `line`. It is square in pixels, whatever the units. */
export const buildSquaredResidualPath = (point, line) => (scales) => {
  const dy = scales.y.toPixel(evaluateLine(line, point.x)) - scales.y.toPixel(point.y);
  const dx = line.slope < 0 ? dy : -dy;
  return Number.isFinite(dy) ? `M${formatPosition(scales, [point.x, point.y])}v${dy}h${dx}v${-dy}Z` : "";
};
