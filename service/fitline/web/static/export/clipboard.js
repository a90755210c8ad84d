// Copies text to the clipboard, and shows it for manual copying.

import { addChangeListener } from "../state/store.js";
import { getElement } from "../ui/dom.js";

/** `noun` names the text, as "Link" does. */
export async function copyText(text, noun, notice) {
  const field = getElement("#copied-text");
  const label = getElement("#copied-text-label");
  field.value = text;
  label.textContent = `Copy this ${noun.toLowerCase()}. ${notice}`;
  getElement("#copied-text-field").hidden = false;
  field.focus();
  field.select();
  await navigator.clipboard?.writeText(text).then(
    () => {
      label.textContent = `${noun} copied. ${notice}`;
    },
    () => {
      // The clipboard may be unavailable in an iframe. The text stays selected.
    },
  );
}

addChangeListener(() => {
  getElement("#copied-text-field").hidden = true;
});
