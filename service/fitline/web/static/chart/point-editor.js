// Adds, moves and deletes the chart's points, by pointer or keyboard. An `axis` is 0 for x and 1 for y.

import { getCellText } from "../state/cells.js";
import {
  MAX_EDITABLE_ROWS,
  countRows,
  deleteRow,
  getAxisNames,
  setCells,
  setPoint,
} from "../state/data-source.js";
import { notifyChange, setDataSource, state } from "../state/store.js";
import { createElement, getElement, setChildCount } from "../ui/dom.js";
import { formatEpochDays } from "../ui/format.js";
import { chooseDateStep, chooseNiceStep, snapToStep } from "./axis.js";
import { scales } from "./renderer.js";

// The maximum number of positions along an axis that a point snaps to.
const POINTER_STEP_COUNT = 250;
const KEYBOARD_STEP_COUNT = 60;
const DRAG_THRESHOLD_PIXELS = 3;
const DENSE_POINT_COUNT = 150;
const ARROW_KEY_MOVES = {
  ArrowLeft: { axis: 0, direction: -1 },
  ArrowRight: { axis: 0, direction: 1 },
  ArrowDown: { axis: 1, direction: -1 },
  ArrowUp: { axis: 1, direction: 1 },
};
const chart = getElement("#chart");
const pointLayer = getElement("#points");

let points = [];
// Roving tabindex: only the point at this index is a tab stop.
let activeIndex = 0;
// Each button's last rendered state, so that a drag updates only the button that moved.
const renderKeys = new WeakMap();

/** Renders a button for each point. A null `editablePoints` disables editing. */
export function renderPoints(editablePoints) {
  points = editablePoints ?? [];
  chart.classList.toggle("editable", editablePoints !== null);
  pointLayer.classList.toggle("dense", points.length > DENSE_POINT_COUNT);
  activeIndex = Math.max(0, Math.min(activeIndex, points.length - 1));
  const [xName, yName] = getAxisNames(state.source);
  const [xCells, yCells] = state.source.axes.map((index) => state.source.columns[index].cells);
  setChildCount(pointLayer, points.length, () => createElement("button")).forEach((button, index) => {
    const { rowIndex, rowNumber, x, y, group, className, isOmitted } = points[index];
    const position = `${scales.x.toPixel(x)}px ${scales.y.toPixel(y)}px`;
    const label = [
      `Row ${rowNumber}: ${xName} ${getCellText(xCells[rowIndex])}`,
      `${yName} ${getCellText(yCells[rowIndex])}`,
      ...(className ? [group] : []),
      ...(isOmitted ? ["not in the fit"] : []),
    ].join(", ");
    const renderKey = [position, label, className, index === activeIndex].join();
    if (renderKeys.get(button) === renderKey) return;
    renderKeys.set(button, renderKey);
    button.className = isOmitted ? "omitted" : className;
    button.style.translate = position;
    button.tabIndex = index === activeIndex ? 0 : -1;
    button.ariaLabel = button.title = label;
  });
}

const getPointIndex = (button) => [...pointLayer.children].indexOf(button);
const isDateAxis = (axis) => axis === 0 && state.dateOrigin !== null;

function chooseSnapStep(axis, stepCount) {
  const [min, max] = [scales.x, scales.y][axis].domain;
  const minStep = (max - min) / stepCount;
  if (!isDateAxis(axis)) return chooseNiceStep(minStep);
  return max - min > 4 ? Math.ceil(minStep) : chooseDateStep(minStep);
}

function snapToCellValue(axis, value, step) {
  if (!isDateAxis(axis)) return snapToStep(value, step);
  return formatEpochDays(Math.round((value + state.dateOrigin) / step) * step);
}

function getPointerPosition({ clientX, clientY }) {
  const { left, top } = chart.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

const clampToRange = (pixel, { range }) => Math.max(Math.min(...range), Math.min(pixel, Math.max(...range)));

const convertPositionToRow = (position) =>
  [scales.x, scales.y].map((scale, axis) => {
    const value = scale.toValue(clampToRange(position[axis], scale));
    return snapToCellValue(axis, value, chooseSnapStep(axis, POINTER_STEP_COUNT));
  });

function deletePoint(index) {
  setDataSource(deleteRow(state.source, points[index].rowIndex));
  pointLayer.children[activeIndex]?.focus({ preventScroll: true });
}

function movePointByStep({ rowIndex, x, y }, { axis, direction }) {
  const step = chooseSnapStep(axis, KEYBOARD_STEP_COUNT);
  const value = snapToCellValue(axis, [x, y][axis] + direction * step, step);
  setDataSource(setCells(state.source, state.source.axes[axis], rowIndex, [value]), {
    undoGroup: `arrow-keys-${rowIndex}`,
    isContinuous: true,
  });
}

getElement("#chart-svg").addEventListener("click", (event) => {
  const [x, y] = getPointerPosition(event);
  if (!chart.classList.contains("editable")) return;
  if (x !== clampToRange(x, scales.x) || y !== clampToRange(y, scales.y)) return;
  const rowCount = countRows(state.source);
  if (rowCount < MAX_EDITABLE_ROWS)
    setDataSource(setPoint(state.source, rowCount, convertPositionToRow([x, y])));
});

pointLayer.addEventListener("pointerdown", (downEvent) => {
  const button = downEvent.target;
  if (downEvent.button !== 0 || state.isDragging) return;
  const { rowIndex, x, y } = points[getPointIndex(button)];
  // Applies the pointer's displacement, so that an off-centre press does not make the point jump.
  const dragPoint = (event) => {
    const [dx, dy] = [event.clientX - downEvent.clientX, event.clientY - downEvent.clientY];
    if (!state.isDragging && Math.hypot(dx, dy) < DRAG_THRESHOLD_PIXELS) return;
    state.isDragging = true;
    const row = convertPositionToRow([scales.x.toPixel(x) + dx, scales.y.toPixel(y) + dy]);
    setDataSource(setPoint(state.source, rowIndex, row), { undoGroup: downEvent, isContinuous: true });
  };
  const endDrag = () => {
    button.removeEventListener("pointermove", dragPoint);
    if (!state.isDragging) return;
    state.isDragging = false;
    notifyChange();
  };
  button.setPointerCapture(downEvent.pointerId);
  button.addEventListener("pointermove", dragPoint);
  button.addEventListener("lostpointercapture", endDrag, { once: true });
});

pointLayer.addEventListener("dblclick", (event) => deletePoint(getPointIndex(event.target)));

pointLayer.addEventListener("focusin", (event) => {
  pointLayer.children[activeIndex].tabIndex = -1;
  activeIndex = getPointIndex(event.target);
  event.target.tabIndex = 0;
});

pointLayer.addEventListener("keydown", (event) => {
  const focusOffset = { PageDown: 1, PageUp: -1 }[event.key];
  if (focusOffset) pointLayer.children[(activeIndex + focusOffset + points.length) % points.length].focus();
  else if (event.key === "Delete" || event.key === "Backspace") deletePoint(activeIndex);
  else if (event.key in ARROW_KEY_MOVES) movePointByStep(points[activeIndex], ARROW_KEY_MOVES[event.key]);
  else return;
  event.preventDefault();
});
