// Builds and sends the request for an analysis of a data source: a stored dataset, inline rows or a file.

import { getAxisNames, getColumnNames, getValues } from "../state/data-source.js";
import { listUsedColumns } from "../state/model.js";
import { formatEpochDays } from "../ui/format.js";
import { buildQuery, sendRequest } from "./client.js";

// On a stored dataset, every other analysis uses GET.
const POST_ANALYSES = ["what-if", "check", "predictions"];
// Each request uploads the file again, so responses are cached by File and URL.
const fileResponseCaches = new WeakMap();

export const buildDatasetPath = (id) => `datasets/${encodeURIComponent(id)}`;

export function buildInlineColumns(source, columnIndexes) {
  const names = getColumnNames(source);
  return Object.fromEntries(columnIndexes.map((index) => [names[index], getValues(source, index)]));
}

/** Returns { method, path, body }. `analysis` is the endpoint's name, such as "fit". */
export function buildAnalysisRequest({ source, dateOrigin }, analysis, options) {
  const { dataset, parseOptions } = source;
  const [x, y] = getAxisNames(source);
  const params = { ...(!options.formula && { x, y }), ...options };
  if (dataset) {
    const path = `${buildDatasetPath(dataset.id)}/${analysis}`;
    if (POST_ANALYSES.includes(analysis))
      return { method: "POST", path, body: { ...params, ...parseOptions } };
    return { method: "GET", path: `${path}?${buildQuery({ ...params, ...parseOptions })}` };
  }
  if (dateOrigin !== null) params.x_origin = formatEpochDays(dateOrigin);
  if (!source.isEditable) {
    const path = `${analysis}?${buildQuery({ ...params, ...parseOptions })}`;
    return { method: "POST", path, body: source.file };
  }
  const body = {
    columns: buildInlineColumns(source, listUsedColumns(source, { where: options.where ?? "" })),
    ...params,
    missing: parseOptions.missing,
  };
  return { method: "POST", path: analysis, body };
}

export async function requestAnalysis(snapshot, analysis, options, signal) {
  const { method, path, body } = buildAnalysisRequest(snapshot, analysis, options);
  const { dataset, isEditable } = snapshot.source;
  // The loaded rows are drawn beside the result, so both must be of one revision.
  if (!(body instanceof File))
    return sendRequest(method, path, { body, signal, revision: isEditable && dataset?.revision });
  if (!fileResponseCaches.has(body)) fileResponseCaches.set(body, new Map());
  const cache = fileResponseCaches.get(body);
  if (!cache.has(path)) cache.set(path, await sendRequest(method, path, { body, signal }));
  return cache.get(path);
}
