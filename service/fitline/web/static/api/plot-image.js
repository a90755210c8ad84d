// Plots that the API renders, as <img> elements.

import { supportsTheilSen } from "../state/model.js";
import { showsXOnY } from "../state/settings.js";
import { createElement } from "../ui/dom.js";

const XML_ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

const clampImageSize = (pixels) => Math.round(Math.max(300, Math.min(pixels, 1600)));

/** The image's alt text is the SVG's <desc>. */
export async function fetchPlotImage(fetchAnalysis, options, width, height) {
  const size = { width: clampImageSize(width), height: clampImageSize(height) };
  const svg = await (await fetchAnalysis("plot", { ...options, ...size })).text();
  const alt = svg.match(/<desc>(.*?)<\/desc>/s)[1].replace(/&\w+;/g, (entity) => XML_ENTITIES[entity]);
  return createElement("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt, ...size });
}

/** Returns the `plot` options for a scatter plot with the same layers as the interactive chart. */
export function buildScatterOptions({ settings, modelOptions: { model, formula }, source, tool }) {
  if (formula) return {};
  if (tool.replacesFitMarks) return { bands: false };
  if (settings.theil_sen && supportsTheilSen(source, { model })) return { method: "theil_sen" };
  return {
    bands: settings.bands,
    x_on_y: showsXOnY(settings) && model === "linear",
    show_residuals: settings.show_residuals && source.isEditable,
  };
}
