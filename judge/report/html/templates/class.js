// Sorting and searching. The page is complete without them, so their controls are added here.
"use strict";

const table = document.querySelector(".roll");
const body = table.tBodies[0];
const headers = [...table.tHead.rows[0].cells];
const search = document.getElementById("search");
const collator = new Intl.Collator(undefined, { numeric: true });

// Case and accents do not count.
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const students = [...body.rows].map((row) => ({
  row,
  text: fold(row.textContent),
  keys: [...row.cells].map((cell, column) =>
    column ? parseFloat(cell.dataset.score) : cell.textContent),
}));

// Those without a grade come last either way: they are not zeros.
function compare(a, b, sign) {
  if (typeof a === "string") return sign * collator.compare(a, b);
  return isNaN(a) || isNaN(b) ? isNaN(a) - isNaN(b) : sign * (a - b);
}

function sortBy(column) {
  const sign = headers[column].getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const header of headers) header.removeAttribute("aria-sort");
  headers[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  students.sort((a, b) => compare(a.keys[column], b.keys[column], sign));
  draw();
}

function draw() {
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  const found = students.filter(({ text }) => words.every((word) => text.includes(word)));
  body.replaceChildren();
  for (const { row } of found) body.append(row);
  document.getElementById("shown").textContent =
    words.length ? `${found.length} of ${students.length}` : "";
}

headers.forEach((header, column) => {
  const button = document.createElement("button");
  button.append(...header.childNodes);
  button.addEventListener("click", () => sortBy(column));
  header.append(button);
});
search.hidden = false;
search.addEventListener("input", draw);
document.getElementById("more").addEventListener("click", () => table.classList.remove("brief"));
sortBy(0);
