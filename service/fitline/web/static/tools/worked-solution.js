// Lists the steps of the `explanation` analysis. The browser typesets their MathML.

import { createElement, createScrollContainer, createTable } from "../ui/dom.js";

function createStepItem({ title, text, table, mathml }) {
  const item = createElement("li", {}, createElement("h3", {}, title), createElement("p", {}, text));
  if (table) item.append(createScrollContainer(createTable(table.header, table.rows)));
  // eslint-disable-next-line no-restricted-properties -- The server builds `mathml` from numbers and symbols only.
  if (mathml) item.appendChild(createScrollContainer()).innerHTML = mathml;
  return item;
}

export const workedSolutionTool = {
  isLinearOnly: true,
  fetchResult: ({ fetchAnalysis }) => fetchAnalysis("explanation"),
  renderOutput: ({ toolResult }) => [
    createElement("ol", { class: "worked-solution" }, ...toolResult.steps.map(createStepItem)),
  ],
};
