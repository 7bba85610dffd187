/** The ways round a hidden cell: the table of contents, search, the minimap and selection. */

import { type Cell, CellSearchProvider } from "@jupyterlab/cells";
import type { Notebook } from "@jupyterlab/notebook";

const HIDDEN = "rb-hidden";
const guarded = new WeakSet<Cell>();
let minimaps = 0;

export function isHidden(cell: Cell): boolean {
  return cell.hasClass(HIDDEN);
}

/** By a class of our own, since opening a collapsed heading would undo `cell.hide()`. */
export function setHidden(cell: Cell, hidden: boolean): void {
  cell.toggleClass(HIDDEN, hidden);
  if (hidden && !guarded.has(cell)) {
    guarded.add(cell);
    const headings = cell.getHeadings.bind(cell);
    cell.getHeadings = () => (isHidden(cell) ? Promise.resolve([]) : headings());
  }
}

/** Search, and Replace All, pass over a cell that is not active. JupyterLab has no other plug. */
export function keepSearchOut(): void {
  const inherited = Object.getPrototypeOf(CellSearchProvider.prototype) as CellSearchProvider;
  CellSearchProvider.prototype.setIsActive = function (active: boolean): Promise<void> {
    return inherited.setIsActive.call(this, active && !isHidden(this["cell"]));
  };
}

/** Returns the function that ends the minimap after so many cells. */
export function minimapOf(notebook: Notebook): (shown: number) => void {
  const style = document.head.appendChild(document.createElement("style"));
  const name = `rb-minimap-${++minimaps}`;
  notebook.addClass(name);
  notebook.disposed.connect(() => style.remove());
  return (shown) => {
    const rest = `.jp-WindowedPanel-scrollbar-item:nth-child(n + ${shown + 1})`;
    style.textContent = `.${name} ${rest} { display: none !important; }`;
  };
}

/** No hidden cell is active, or is selected and so copied or deleted unseen. */
export function keepSelectionOut(notebook: Notebook): void {
  if (notebook.activeCell && isHidden(notebook.activeCell)) {
    const before = notebook.widgets.slice(0, notebook.activeCellIndex);
    notebook.mode = "command";
    notebook.activeCellIndex = before.findLastIndex((cell) => !isHidden(cell));
  }
  for (const cell of notebook.widgets) {
    if (isHidden(cell) && notebook.isSelected(cell)) {
      notebook.deselect(cell);
    }
  }
}

/** A hidden cell has no position, so scrolling to one would jump to the top. */
export function keepScrollingOut(notebook: Notebook): void {
  const scroll = notebook.scrollToItem.bind(notebook);
  notebook.scrollToItem = (index, ...how) => {
    const shown = notebook.widgets.slice(0, index + 1).findLastIndex((cell) => !isHidden(cell));
    return scroll(shown, ...how);
  };
}
