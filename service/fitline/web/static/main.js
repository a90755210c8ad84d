// The explorer's entry point. On each state change it renders the data immediately, requests the analyses,
// and renders their results unless a later change has aborted the requests.

import { createContext, fetchView } from "./api/results.js";
import { formatFitHeader, renderHeader } from "./chart/header.js";
import { renderChartPanel, resetDomains } from "./chart/scene.js";
import { renderColumnSelectors } from "./data/column-selectors.js";
import { openDataset } from "./data/datasets-dialog.js";
import "./data/paste.js";
import { renderDataTable } from "./data/table-editor.js";
import { copyAsCurl } from "./export/curl.js";
import { downloadFile } from "./export/downloads.js";
import { loadFromUrlFragment } from "./export/share-link.js";
import { createProblemParagraph, runAction, showError } from "./messages/display.js";
import { renderNotices, setBusy } from "./messages/notices.js";
import { createEmptySource } from "./state/data-source.js";
import { loadSession } from "./state/session.js";
import { getSettings } from "./state/settings.js";
import {
  addChangeListener,
  amendDataSource,
  canUndo,
  clearUndoStack,
  setDataSource,
  state,
  undoLastEdit,
} from "./state/store.js";
import { TOOLS } from "./tools/registry.js";
import { getElement, getElements, preserveFocusPosition } from "./ui/dom.js";

const EMPTY_DATA_HINT = "Click on the chart, or type in the table, to add points.";
// A dataset that changes faster than it loads is not reloaded without end.
const MAX_AMENDMENT_COUNT = 6;

// The latest return value of fetchView.
let results = {};
let activeToolName;
// The AbortController of the refresh in progress, if any, and the promise of the latest refresh.
let refreshController = null;
let latestRefresh;
let isRefreshQueued = false;

const getToolOutput = (toolName) => getElement(`[data-tool="${toolName}"] .tool-output`);

function redrawChart() {
  const settings = getSettings();
  renderChartPanel(TOOLS[settings.tool], settings, results);
}

/** Shows the tool's panel, and discards the results that no longer apply. */
function activateTool(toolName, isNewData) {
  resetDomains();
  const keepsFit = !isNewData && !TOOLS[toolName].hidesFit && results.isLinear;
  results = keepsFit ? { ...results, toolResult: null } : {};
  if (!results.fit) renderHeader({});
  getToolOutput(toolName).replaceChildren();
  for (const panel of getElements("[data-tool]")) panel.hidden = panel.dataset.tool !== toolName;
  activeToolName = toolName;
}

addChangeListener(({ isContinuous, isNewData, isRestored, amendmentCount = 0 }) => {
  const settings = getSettings();
  preserveFocusPosition(() => {
    if (isNewData || settings.tool !== activeToolName) activateTool(settings.tool, isNewData);
    getElement("#degree-field").hidden = settings.model !== "polynomial";
    getElement("#undo").disabled = !canUndo();
    renderDataTable(state.source, isNewData || isRestored);
    renderColumnSelectors(state.source, settings, isNewData);
    renderNotices(state.source, settings, TOOLS[settings.tool]);
    TOOLS[settings.tool].renderControls?.(state.source, settings);
    redrawChart();
  });
  // During a drag, each refresh runs to completion. If the next one aborted it, the line would never update.
  if (isContinuous && refreshController) isRefreshQueued = true;
  else latestRefresh = refreshResults(amendmentCount);
});

async function refreshResults(amendmentCount = 0) {
  refreshController?.abort();
  refreshController = new AbortController();
  const context = createContext({ ...state }, getSettings(), refreshController.signal);
  isRefreshQueued = false;
  setBusy(true);
  const { amendedSource, ...newResults } = await fetchView(context, amendmentCount < MAX_AMENDMENT_COUNT);
  if (context.signal.aborted) return;
  refreshController = null;
  if (!amendedSource) {
    results = { ...newResults, isLinear: context.modelOptions.model === "linear" };
    preserveFocusPosition(() => renderResults(context));
    setBusy(false);
  } else if (state.source === context.source) {
    amendDataSource(amendedSource, { amendmentCount: amendmentCount + 1 });
    return;
  }
  if (isRefreshQueued) latestRefresh = refreshResults();
}

function renderResults(context) {
  const { fit, error, toolError } = results;
  const { tool, source, rowOptions, settings } = context;
  // While the first points are being entered, "too few points" is displayed as a hint, not as an error.
  const isHint = error?.code === "too_few_points" && settings.model === "linear" && !rowOptions.where;
  const needsMorePoints = source.isEditable && (error ? isHint : !fit);
  const renderContext = { ...context, ...results };
  showError(needsMorePoints ? null : error);
  if (fit)
    renderHeader(
      tool.overrideHeader?.(renderContext) ??
        formatFitHeader(
          fit,
          (results.groups ?? results.significance).conclusion,
          context.modelOptions.formula,
        ),
    );
  else renderHeader({ conclusion: needsMorePoints ? (error?.message ?? EMPTY_DATA_HINT) : "" });
  const toolOutput = getToolOutput(settings.tool);
  if (toolError) toolOutput.replaceChildren(createProblemParagraph(toolError, "error"));
  else toolOutput.replaceChildren(...(fit ? tool.renderOutput(renderContext) : []));
  redrawChart();
}

/** Calls `exportView(context)` once the view is current, so that an export matches the screen. */
function addExportListener(button, exportView) {
  const exportCurrentView = async () => {
    while (refreshController) await latestRefresh;
    if (results.error) throw results.error;
    await exportView({ ...createContext({ ...state }, getSettings()), ...results });
  };
  button.addEventListener("click", () => runAction(exportCurrentView));
}

async function loadInitialData() {
  const session = loadSession();
  if (!session) return loadFromUrlFragment();
  const { source, settings } = session;
  setDataSource(source.datasetId ? createEmptySource() : source, { isNewData: true, settings });
  if (source.datasetId) await openDataset(source.datasetId, source, settings);
}

for (const button of getElements("[data-download]")) {
  addExportListener(button, (context) => downloadFile(button.dataset.download, context));
}
addExportListener(getElement("#copy-curl"), copyAsCurl);
getElement("#clear-data").addEventListener("click", () =>
  setDataSource(createEmptySource(), { isNewData: true }),
);
getElement("#undo").addEventListener("click", undoLastEdit);
window.addEventListener("hashchange", () => runAction(loadFromUrlFragment));
new ResizeObserver(redrawChart).observe(getElement("#chart"));

runAction(loadInitialData);
clearUndoStack();
getElement("#undo").disabled = true;
