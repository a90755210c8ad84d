// Keeps the data and settings across a reload, in the tab's sessionStorage. The API key is never stored.

import { createTypedCell, getCellText } from "./cells.js";
import { createEmptySource } from "./data-source.js";
import { getSettings } from "./settings.js";
import { state } from "./store.js";

// Embedded pages in one tab share the storage, so each link has its own entry.
const getStorageKey = () => `fitline${location.hash}`;

/** A stored dataset requires its key again, so only its ID and the columns' roles are kept. */
function serializeSource({ file, dataset, ...source }) {
  if (dataset) {
    const columns = source.columns.map(({ name }) => ({ name }));
    return { ...source, columns, isEditable: false, datasetId: dataset.id };
  }
  // Without the file, an ambiguous column is parsed as typed text is.
  const detachColumn = ({ needs, ...column }) =>
    needs && column.type !== "text"
      ? { ...column, cells: column.cells.map((cell) => createTypedCell(getCellText(cell))) }
      : column;
  if (source.isEditable) return { ...source, columns: source.columns.map(detachColumn) };
  return createEmptySource({
    errorMessage: `\`${file.name}\` is too large to keep across a reload. Open it again.`,
  });
}

function saveSession() {
  try {
    sessionStorage.removeItem(getStorageKey());
    const session = { source: serializeSource(state.source), settings: getSettings() };
    sessionStorage.setItem(getStorageKey(), JSON.stringify(session));
  } catch {
    // The storage is full, or is blocked in this iframe. A reload then starts from the link.
  }
}

/** Returns { source, settings } after a reload or a return to the page, and otherwise null. */
export function loadSession() {
  const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  try {
    return isNewVisit && !document.wasDiscarded ? null : JSON.parse(sessionStorage.getItem(getStorageKey()));
  } catch {
    // The storage is blocked in this iframe.
    return null;
  }
}

// A phone may discard a hidden tab without a pagehide event.
document.addEventListener("visibilitychange", saveSession);
window.addEventListener("pagehide", () => {
  // Blurring commits the text of a cell that is being edited.
  document.activeElement?.blur();
  saveSession();
});
