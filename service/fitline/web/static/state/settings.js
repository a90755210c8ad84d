// The view settings. They are stored in the form controls marked `data-setting`, keyed by `name`.

import { getElements } from "../ui/dom.js";

export const settingControls = getElements("[data-setting]");

function buildEntries({ type, name }, checked, value) {
  if (type === "radio" && !checked) return [];
  return [[name, type === "checkbox" ? checked : value]];
}

export const getSettings = () =>
  Object.fromEntries(
    settingControls.flatMap((control) => buildEntries(control, control.checked, control.value)),
  );

export const DEFAULT_SETTINGS = Object.fromEntries(
  settingControls.flatMap((control) =>
    buildEntries(control, control.defaultChecked, control.defaultValue ?? control.options[0].value),
  ),
);

/** An estimate of x from y lies on the regression of x on y, so that line is then drawn. */
export const showsXOnY = ({ x_on_y: isChecked, tool, predict }) =>
  isChecked || (tool === "predict" && predict === "x");

/** Sets the controls named in `settings`, without notifying listeners. Ignores unknown choices. */
export function applySettings(settings) {
  for (const control of settingControls.filter(({ name }) => name in settings)) {
    const value = String(settings[control.name]);
    if (control.type === "checkbox") control.checked = value === "true";
    else if (control.options)
      control.selectedIndex = Math.max(
        0,
        [...control.options].findIndex((option) => option.value === value),
      );
    else if (control.type !== "radio") control.value = value;
    else if (control.value === value) control.checked = true;
  }
}
