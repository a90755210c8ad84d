// Parses typed numbers. Every numeric field and table cell uses this module.

import { createPageError } from "../api/client.js";

const DECIMAL_LITERAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const AFFIXES = /^([-+]?)\s?\p{Sc}\s?|\s?[\p{Sc}%]$/gu;
const MIXED_FRACTION = /^([-+]?)(\d+) (\d+)\/(\d+)$/;
// One separator before exactly three digits may be a thousands separator or a decimal mark.
const AMBIGUOUS_NUMBER = /^[-+]?[1-9]\d{0,2}([.,])\d{3}$/;
const GROUPED_NUMBER = /^([-+]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?$/;
const DECIMAL_MARKS = { point: ".", comma: "," };

function parseDecimal(text, decimalMark) {
  const separator = text.match(AMBIGUOUS_NUMBER)?.[1];
  if (separator) {
    if (separator === "," && !decimalMark) return NaN;
    return Number(text.replace(separator, separator === DECIMAL_MARKS[decimalMark ?? "point"] ? "." : ""));
  }
  const [, integerPart, groupSeparator, fractionPart = ""] = text.match(GROUPED_NUMBER) ?? [];
  const literal = integerPart
    ? `${integerPart.replaceAll(groupSeparator, "")}.${fractionPart}`
    : text.replace(",", ".");
  return DECIMAL_LITERAL.test(literal) ? Number(literal) : NaN;
}

function parseFraction(text, decimalMark) {
  const [, sign, whole, numerator, denominator] = text.match(MIXED_FRACTION) ?? [];
  if (whole) return Number(`${sign}${whole * denominator + Number(numerator)}`) / denominator;
  const operands = text.split("/").map((operand) => parseDecimal(operand.trim(), decimalMark));
  return operands.length > 2 ? NaN : operands[0] / (operands[1] ?? 1);
}

/** Reads `−2`, `4,5`, `1/60`, `1,234.5` and `$3`. Returns NaN for other text, and for an ambiguous `1,200`. */
export function parseNumber(text, decimalMark) {
  const number = parseFraction(text.trim().replaceAll(/[−–]/g, "-").replace(AFFIXES, "$1"), decimalMark);
  return Number.isFinite(number) ? number : NaN;
}

export const isFraction = (text) => text.includes("/") && !Number.isNaN(parseNumber(text));

/** Parses the text of the control named `label`, or throws an error that names it. */
export function parseNumberField(text, label, { decimal_mark: decimalMark }) {
  const number = parseNumber(text, decimalMark);
  if (!Number.isNaN(number)) return number;
  const [thousands, decimal] = ["point", "comma"].map((mark) => parseNumber(text, mark));
  const reason = Number.isNaN(thousands)
    ? "is not a number. Type one such as 4.5, −2 or 1/60"
    : `could be ${thousands} or ${decimal}. Type one of those`;
  throw createPageError(`${label}: \`${text.trim()}\` ${reason}.`);
}
