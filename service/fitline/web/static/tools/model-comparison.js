// Compares the linear model with each other model that can be fitted to the data.

import {
  createElement,
  createEquationNodes,
  createParagraph,
  createScrollContainer,
  createTable,
} from "../ui/dom.js";
import { formatMinusSigns, formatNumber } from "../ui/format.js";

const RANKING_NOTE = "The model with the lowest Bayesian information criterion (BIC) is the best supported.";

function createModelLabel({ model, degree, equation }) {
  const equationElement = createElement(
    "small",
    {},
    ...createEquationNodes(formatMinusSigns(equation ?? "")),
  );
  return createElement("span", {}, degree ? `${model}, degree ${degree}` : model, equationElement);
}

export const modelComparisonTool = {
  isSinglePredictor: true,

  fetchResult: ({ fetchAnalysis }) => fetchAnalysis("diagnostics"),

  renderOutput({ toolResult: { models }, modelOptions }) {
    const rows = models.map((candidate) => [
      createModelLabel(candidate),
      formatNumber(candidate.adjusted_r_squared, 4),
      formatNumber(candidate.residual_sd, 4),
      // JSON has no −∞, so the BIC of a perfect fit is null.
      candidate.bic === null && candidate.sse === 0 ? "−∞" : formatNumber(candidate.bic),
    ]);
    const table = createTable(["Model", "Adj. R²", "Se", "BIC"], rows);
    const selectedIndex = models.findIndex(
      ({ model, degree }) => model === modelOptions.model && degree === (modelOptions.degree ?? null),
    );
    table.tBodies[0].rows[selectedIndex]?.classList.add("selected");
    return [createScrollContainer(table), createParagraph(RANKING_NOTE, "muted")];
  },
};
