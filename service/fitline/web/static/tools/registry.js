// The tools in the side panel. Only `renderOutput` is required. `context` is described in api/results.js.
//   renderControls(source, settings)                      updates the panel's controls
//   fetchResult({ ...context, fit })                      requests the tool's `toolResult`
//   renderOutput({ ...context, fit, toolResult, ... })    returns the nodes for the panel's .tool-output
//   overrideScene(scene, { fit, toolResult, settings })   returns the fields of the chart's scene to replace
//   overrideHeader({ ...context, toolResult })            returns a replacement for the chart's header
//   overrideDownloadRequest({ ...context, toolResult })   returns the `fetchAnalysis` that downloads use
//   isLinearOnly                                          the tool uses the straight line of y on x
//   isSinglePredictor                                     the tool uses the selected model of y on x alone
//   replacesFitMarks                                      the fit's default marks and bands are not drawn
//   hidesFit                                              the previous fit is cleared on activation

import { customLineTool } from "./custom-line.js";
import { diagnosticsTool } from "./diagnostics.js";
import { modelComparisonTool } from "./model-comparison.js";
import { practiceTool } from "./practice.js";
import { predictionTool } from "./prediction.js";
import { summaryTool } from "./summary.js";
import { whatIfTool } from "./what-if.js";
import { workedSolutionTool } from "./worked-solution.js";

// Each key is a panel's `data-tool` attribute and a value of `tool` in share links, so it must not change.
export const TOOLS = {
  summary: summaryTool,
  "own-line": customLineTool,
  "what-if": whatIfTool,
  predict: predictionTool,
  diagnostics: diagnosticsTool,
  models: modelComparisonTool,
  working: workedSolutionTool,
  practice: practiceTool,
};
