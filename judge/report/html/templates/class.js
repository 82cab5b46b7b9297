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

// Each word has a space before it, so that a search finds only the starts of words.
const spaced = (text, apostrophe) =>
  " " + fold(text.replace(/['’‘ʼʻ`´]/g, apostrophe)).replace(/[^\p{L}\p{N}]+/gu, " ").trim();
// A number may be the end of an id, and some scripts put no spaces between words.
const unspaced = /^ (?=[\d\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])/u;
const tags = ["late", "adjusted", "identical"];

// The view is kept in the browser's history, so that Back from a student's page finds it again.
const view = { column: 0, sign: 1, query: "", all: false, open: [], ...history.state };

const students = [...body.rows].map((row) => {
  const text = [...row.querySelectorAll("th > :not(.files), td")].map((part) => part.textContent).join(" ");
  return {
    row,
    text: spaced(text, "") + spaced(text, " "), // O'Brien is obrien, and also brien
    tags: [...row.querySelectorAll(".tag")].map((tag) => tag.textContent),
    keys: [...row.cells].map((cell, column) =>
      column ? parseFloat(cell.dataset.score) : cell.textContent),
  };
});

// "late" asks for late work, and not for Lateef.
function testFor(word) {
  const start = spaced(word, ""), tag = start.trim(), wanted = start.replace(unspaced, "");
  return tags.includes(tag) ? (student) => student.tags.includes(tag) : (student) => student.text.includes(wanted);
}

// Those without a grade come last either way: they are not zeros.
function compare(a, b, sign) {
  if (typeof a === "string") return sign * collator.compare(a, b);
  return isNaN(a) || isNaN(b) ? isNaN(a) - isNaN(b) : sign * (a - b);
}

function draw() {
  for (const header of headers) header.removeAttribute("aria-sort");
  headers[view.column].setAttribute("aria-sort", view.sign > 0 ? "ascending" : "descending");
  const tests = view.query.split(/\s+/).filter(Boolean).map(testFor);
  const found = students
    .filter((student) => tests.every((test) => test(student)))
    .sort((a, b) => compare(a.keys[view.column], b.keys[view.column], view.sign));
  body.replaceChildren();
  for (const { row } of found) body.append(row);
  table.classList.toggle("brief", !view.all);
  document.getElementById("shown").textContent =
    tests.length ? `${found.length} of ${students.length}` : "";
}

const groups = [...document.querySelectorAll("details")];

function save() {
  view.open = groups.flatMap((group, index) => (group.open ? [index] : []));
  history.replaceState(view, "");
}

function change(changes) {
  Object.assign(view, changes);
  draw();
  save();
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
for (const index of view.open) groups[index]?.toggleAttribute("open", true);
draw();

// A click may leave the page, open a group, or follow a link within the page. The last makes a new
// entry in the history, which starts with no view.
addEventListener("click", () => {
  save();
  setTimeout(save);
});
addEventListener("popstate", save);

// Paper cannot be clicked, so every group's names are on it. Cases and programs would fill hundreds
// of sheets, and are printed only for the groups that the reader has opened.
let closed = [];
addEventListener("beforeprint", () => {
  closed = groups.filter((group) => !group.open);
  for (const group of closed) group.open = group.classList.toggle("for-paper", true);
});
addEventListener("afterprint", () => {
  for (const group of closed) group.open = group.classList.toggle("for-paper", false);
});
