// Sorting and searching the tables. The pages are complete without it.
"use strict";

const SEARCH_FROM_ROWS = 30;
const alphabet = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

function sortBy(table, heading) {
  const isNumber = heading.classList.contains("number");
  const was = heading.getAttribute("aria-sort");
  // The first click puts the best on top: the largest figure, but the lowest rank.
  const ascending = was ? was === "descending" : !isNumber || heading.textContent === "#";
  const compare = isNumber ? (a, b) => a - b : alphabet.compare;

  const body = table.tBodies[0];
  const rows = Array.from(body.rows, (row) => {
    const text = row.cells[heading.cellIndex].textContent.trim();
    return { row, empty: !text, value: isNumber ? parseFloat(text.replace("±", "")) : text };
  });
  rows.sort((a, b) => a.empty - b.empty || (ascending ? 1 : -1) * compare(a.value, b.value) || 0);
  body.replaceChildren();
  body.append(...rows.map(({ row }) => row));

  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

function makeSortable(table) {
  for (const heading of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => sortBy(table, heading));
  }
}

function makeSearchable(table) {
  const box = document.createElement("input");
  box.type = "search";
  box.placeholder = box.ariaLabel = "Find in this table";
  box.addEventListener("input", () => {
    const wanted = box.value.trim().toLowerCase();
    for (const row of table.tBodies[0].rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  });
  table.parentElement.before(box);
}

for (const table of document.querySelectorAll("table")) {
  makeSortable(table);
  if (table.rows.length > SEARCH_FROM_ROWS) makeSearchable(table);
}
