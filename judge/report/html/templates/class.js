// Sorting and searching. The page is complete without them, so their controls are added here.
"use strict";

const table = document.querySelector(".roll");
const body = table.tBodies[0];
const headers = [...table.tHead.rows[0].cells];
const search = document.getElementById("search");
const collator = new Intl.Collator(undefined, { numeric: true });

// Case and accents do not count. Unicode takes no accent off these letters.
const plain = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const fold = (text) =>
  text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/./gu, (c) => plain[c] ?? c);

// The view is kept in the browser's history, so that Back from a student's page finds it again.
const view = { column: 0, sign: 1, query: "", all: false, ...history.state };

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

function draw() {
  for (const header of headers) header.removeAttribute("aria-sort");
  headers[view.column].setAttribute("aria-sort", view.sign > 0 ? "ascending" : "descending");
  const words = fold(view.query).split(/\s+/).filter(Boolean);
  const found = students
    .filter(({ text }) => words.every((word) => text.includes(word)))
    .sort((a, b) => compare(a.keys[view.column], b.keys[view.column], view.sign));
  body.replaceChildren();
  for (const { row } of found) body.append(row);
  table.classList.toggle("brief", !view.all);
  document.getElementById("shown").textContent =
    words.length ? `${found.length} of ${students.length}` : "";
}

function change(changes) {
  Object.assign(view, changes);
  draw();
  history.replaceState(view, "");
}

headers.forEach((header, column) => {
  const { textContent } = header;
  const button = Object.assign(document.createElement("button"), { textContent });
  const label = Object.assign(document.createElement("span"), { textContent, className: "printed" });
  button.addEventListener("click", () =>
    change({ column, sign: column === view.column ? -view.sign : 1 }));
  header.replaceChildren(button, label);
});
if (view.column >= headers.length) view.column = 0;
search.hidden = false;
search.value = view.query;
search.addEventListener("input", () => change({ query: search.value }));
document.getElementById("more").addEventListener("click", () => change({ all: true }));
draw();

// Paper cannot be clicked, so every section is open on it.
let closed = [];
addEventListener("beforeprint", () => {
  closed = [...document.querySelectorAll("details:not([open])")];
  for (const section of closed) section.open = true;
});
addEventListener("afterprint", () => {
  for (const section of closed) section.open = false;
});
