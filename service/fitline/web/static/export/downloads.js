// Downloads a plot, the residuals or the report of the current view.

import { buildScatterOptions } from "../api/plot-image.js";
import { createElement } from "../ui/dom.js";

const PNG_SIZE = { width: 2400, height: 1500 };
const OBJECT_URL_LIFETIME_MILLISECONDS = 60_000;

/** `downloadType` is a button's `data-download` attribute. */
export async function downloadFile(downloadType, context) {
  const { settings, tool } = context;
  const scatterOptions = buildScatterOptions(context);
  const [filename, analysis, options] = {
    "scatter-svg": ["plot.svg", "plot", scatterOptions],
    "scatter-png": ["plot.png", "plot", { ...scatterOptions, format: "png", ...PNG_SIZE }],
    "diagnostic-svg": [`${settings.kind}.svg`, "plot", { kind: settings.kind }],
    "coefficients-svg": ["coefficients.svg", "plot", { kind: "coefficients" }],
    "residuals-csv": ["residuals.csv", "residuals", { format: "csv" }],
    "report-html": ["report.html", "report", { format: "html" }],
  }[downloadType];
  const fetchAnalysis = tool.overrideDownloadRequest?.(context) ?? context.fetchAnalysis;
  const objectUrl = URL.createObjectURL(await fetchAnalysis(analysis, options));
  createElement("a", { href: objectUrl, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(objectUrl), OBJECT_URL_LIFETIME_MILLISECONDS);
}
