// DOM queries and element builders. Strings from the user or the API become text nodes, never markup.

export const getElement = (selector) => document.querySelector(selector);
export const getElements = (selector) => [...document.querySelectorAll(selector)];

function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const createElement = (tag, attributes = {}, ...children) =>
  populateElement(document.createElement(tag), attributes, children);

export const createSvgElement = (tag, attributes = {}, ...children) =>
  populateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Italicizes the backtick-quoted spans of an API message, and prevents line breaks in "p = 0.05". */
export const createMessageNodes = (message) =>
  message
    .split(/`([^`]*)`/)
    .map((part, index) =>
      index % 2 ? createElement("i", {}, part) : part.replace(/\bp ([=<]) /g, "p\xa0$1\xa0"),
    );

/** Converts the exponent of an exponential or power equation to a superscript. */
export function createEquationNodes(equation) {
  const [base, exponent] = equation.split("^");
  if (!exponent || !/^y = [^a-df-wyzA-Z]*$/.test(equation)) return [equation];
  return [
    base,
    createElement("span", { class: "visually-hidden" }, "^"),
    createElement("sup", {}, exponent.replace(/[()]/g, "")),
  ];
}

export const createParagraph = (message, className = "") =>
  createElement("p", { class: className }, ...createMessageNodes(message));

export function createButton(label, onClick) {
  const button = createElement("button", { type: "button" }, label);
  button.addEventListener("click", onClick);
  return button;
}

const createBodyRow = ([rowHeader, ...cells]) =>
  createElement(
    "tr",
    {},
    createElement("th", { scope: "row" }, rowHeader),
    ...cells.map((cell) => createElement("td", {}, cell)),
  );

/** `columnHeaders` may be null. The first cell of each row is its row header. */
export function createTable(columnHeaders, rows) {
  const headerCells = columnHeaders?.map((text) => createElement("th", { scope: "col" }, text));
  const thead = headerCells ? createElement("thead", {}, createElement("tr", {}, ...headerCells)) : "";
  return createElement("table", {}, thead, createElement("tbody", {}, ...rows.map(createBodyRow)));
}

/** Wraps content that may overflow a narrow viewport. The tabindex allows keyboard scrolling. */
export const createScrollContainer = (...children) =>
  createElement("div", { class: "scroll-container", tabindex: 0 }, ...children);

/** Appends or removes trailing children until there are `count`. The others are reused, and keep focus. */
export function setChildCount(parent, count, createChild) {
  while (parent.children.length > count) parent.lastChild.remove();
  while (parent.children.length < count) parent.append(createChild(parent.children.length));
  return [...parent.children];
}

/** Calls `render`, then scrolls so that the focused control has not moved, although the content above it has. */
export function preserveFocusPosition(render) {
  const control = document.activeElement?.closest("input, select, #data-panel button");
  const initialTop = control?.getBoundingClientRect().top;
  render();
  if (control?.offsetParent) window.scrollBy(0, control.getBoundingClientRect().top - initialTop);
}
