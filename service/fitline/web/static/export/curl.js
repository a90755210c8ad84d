// Writes the current view's request as a curl command for a POSIX shell.

import { buildAnalysisRequest } from "../api/analyses.js";
import { hasApiKey } from "../api/client.js";
import { copyText } from "./clipboard.js";

const quoteArgument = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export function copyAsCurl({ snapshot, modelOptions, rowOptions, toolRequest }) {
  const { analysis, options } = toolRequest ?? { analysis: "fit" };
  const { path, body } = buildAnalysisRequest(snapshot, analysis, {
    ...modelOptions,
    ...rowOptions,
    ...options,
  });
  const isFile = body instanceof File;
  const words = [
    "curl",
    quoteArgument(new URL(path, location).href),
    hasApiKey() && '-H "Authorization: Bearer $FITLINE_KEY"',
    body && `--data-binary ${quoteArgument(isFile ? `@./${body.name}` : JSON.stringify(body))}`,
  ];
  const notices = [hasApiKey() && "Set FITLINE_KEY to your key.", isFile && `Run it beside ${body.name}.`];
  return copyText(words.filter(Boolean).join(" "), "Command", notices.filter(Boolean).join(" "));
}
