// The dialog of file options: the sheet, header, delimiter, encoding, and the formats of cells.

import { buildDatasetPath } from "../api/analyses.js";
import { sendRequest } from "../api/client.js";
import { CELL_OPTION_NAMES } from "../api/columns.js";
import { addDialogListener, showDialogError } from "../messages/display.js";
import { AS_WRITTEN } from "../state/data-source.js";
import { getSettings } from "../state/settings.js";
import { setDataSource, state } from "../state/store.js";
import { createElement, getElement, getElements } from "../ui/dom.js";
import { openFile } from "./file-import.js";
import { loadDataset } from "./stored-dataset.js";

const FALLBACK_SHEET_COUNT = 10;
const dialog = getElement("#file-options-dialog");
const form = getElement("#file-options-form");
// The `name` of each is the API parameter that it sets.
const optionControls = getElements("#file-options-form [name]");
const asWrittenCheckbox = getElement("#missing-as-written");

export const FILE_OPTION_NAMES = optionControls.map(({ name }) => name);

// The data source, or the { file, parseOptions } that failed to open.
let dialogTarget;

const removeEmptyOptions = (options) =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => String(value) !== "" || value.length));

/** Parses `target` again with `changes` to its options. An empty value removes an option. */
export async function changeParseOptions(target, changes) {
  const parseOptions = removeEmptyOptions({ ...target.parseOptions, ...changes });
  if (target.file) await openFile(target.file, parseOptions);
  else setDataSource({ ...state.source, parseOptions }, { isNewData: true, settings: getSettings() });
}

/** Makes the chosen formats properties of the stored dataset, for all its users. */
export async function storeParseOptions(source, parseOptions) {
  await sendRequest("PATCH", buildDatasetPath(source.dataset.id), { body: parseOptions });
  const updated = await loadDataset(source.dataset.id, { ...source, parseOptions: {} });
  setDataSource(updated, { isNewData: true, settings: getSettings() });
}

/** A workbook that failed to open has no list of sheets, but the API accepts their numbers. */
function listSheets({ file, sheetNames }) {
  const isWorkbook = /\.(xls[xm]?|ods)$/i.test(file?.name);
  return sheetNames ?? Array.from({ length: isWorkbook ? FALLBACK_SHEET_COUNT : 0 }, (_, index) => index + 1);
}

export function showFileOptions(target, focusedName) {
  const sheetNames = [
    ...new Set([...listSheets(target), ...[target.parseOptions.sheet ?? []].flat()].map(String)),
  ];
  dialogTarget = target;
  const { missing = [], ...options } = target.parseOptions;
  form.elements.sheet.replaceChildren(
    createElement("option", { value: "" }, "Detect"),
    ...sheetNames.map((name) => createElement("option", { value: name }, name)),
  );
  for (const control of optionControls) {
    const { name } = control;
    control.value = name === "missing" ? missing.filter(Boolean).join("; ") : (options[name] ?? "");
    const isWorkbook = sheetNames.length > 0;
    const suitsFormat = { sheet: isWorkbook, delimiter: !isWorkbook, encoding: !isWorkbook }[name] ?? true;
    control.closest("label").hidden = !CELL_OPTION_NAMES.includes(name) && !(target.file && suitsFormat);
  }
  asWrittenCheckbox.checked = missing.includes(AS_WRITTEN);
  showDialogError(dialog, null);
  dialog.showModal();
  form.elements[focusedName]?.focus();
}

addDialogListener(form, "submit", async () => {
  const options = Object.fromEntries(optionControls.map(({ name, value }) => [name, value]));
  const marks = options.missing.split(";").map((mark) => mark.trim().replace("−", "-"));
  const missing = [...marks.filter(Boolean), ...(asWrittenCheckbox.checked ? [AS_WRITTEN] : [])];
  await changeParseOptions(dialogTarget, { ...options, missing });
  dialog.close();
});

getElement("#show-file-options").addEventListener("click", () => showFileOptions(state.source));
getElement("#close-file-options").addEventListener("click", () => dialog.close());
