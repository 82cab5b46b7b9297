// The student's files: the editor and its tabs, what is dropped on it, and the draft in the browser.
// A file is {name, text, typed}, or {name, base64} if it is not UTF-8 text.
/* global CodeMirror */
/* exported $, ask, element, openWorkspace, recall, remember */
"use strict";

const LANGUAGES = {
  c: { title: "C", mode: "text/x-csrc", pattern: /\.[ch]$/ },
  cpp: { title: "C++", mode: "text/x-c++src", pattern: /\.(cpp|cc|cxx|hpp|hh|C)$/ },
  python: { title: "Python", mode: "python", pattern: /\.py$/ },
};
// The server has the limits. These only keep a dropped home folder from freezing the page.
const MOST_FILES = 500;
const MOST_BYTES = 16 << 20;

const $ = id => document.getElementById(id);

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch (error) {
    return null;
  }
}

function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch (error) {
    return false;
  }
}

// Gives the choice that was made, or "" for none. With `answer`, the dialog has a field too.
function ask(title, text, choices, answer) {
  const dialog = $("question");
  const cancel = element("button", { textContent: "Cancel", value: "" });
  $("question-title").textContent = title;
  $("question-text").textContent = text;
  $("choices").replaceChildren(...choices.map((value, i) =>
    element("button", { textContent: value, value, className: i ? "" : "primary" })), cancel);
  Object.assign($("answer"), { hidden: answer === undefined, value: answer || "" });
  dialog.returnValue = "";
  dialog.showModal();
  // A second press of Enter must not agree to anything.
  (answer === undefined ? cancel : $("answer")).focus();
  return new Promise(resolve =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

const languageOf = name => Object.keys(LANGUAGES).find(id => LANGUAGES[id].pattern.test(name));
const isClutter = name => /^(\.(git|svn|vs|vscode|idea|DS_Store)|__MACOSX|__pycache__)$/.test(name);

async function readFile({ name, blob }) {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  try {
    if (!bytes.includes(0))
      return { name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch (error) {
    // It is in another encoding, so its bytes are kept.
  }
  return { name, base64: btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join("")) };
}

async function walk(entry, found) {
  if (isClutter(entry.name) || found.length > MOST_FILES) return;
  if (entry.isFile) {
    found.push({ name: entry.fullPath.slice(1), blob: await new Promise(entry.file.bind(entry)) });
    return;
  }
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length;)
    for (const child of batch) await walk(child, found);
}

async function readAll(found) {
  // The server refuses an empty file, and a folder often has one, such as .gitkeep.
  found = found.filter(({ name, blob }) => !name.split("/").some(isClutter) && (blob.size || !name.includes("/")));
  if (!found.length) throw new Error("There are no files in that.");
  if (found.length > MOST_FILES || found.reduce((sum, { blob }) => sum + blob.size, 0) > MOST_BYTES)
    throw new Error("That is too much to hand in. Choose only your sources and headers.");
  const folder = found[0].name.split("/")[0] + "/";
  const cut = found.every(({ name }) => name.startsWith(folder)) ? folder.length : 0;
  const files = await Promise.all(found.map(({ name, blob }) => readFile({ name: name.slice(cut), blob })));
  return files.sort((a, b) => !languageOf(a.name) - !languageOf(b.name) || a.name.localeCompare(b.name));
}

function openWorkspace({ onTry, onTrouble }) {
  const key = `judge-draft-${$("work").dataset.draft}`;
  const starters = JSON.parse($("work").dataset.starters);
  if (!starters.length) starters.push({ language: "c", name: "main.c", text: "" });
  const documents = new WeakMap();
  let draft;
  let marks = [];

  const editor = CodeMirror($("editor"), {
    theme: "judge", lineNumbers: true, lineWrapping: true, matchBrackets: true, indentUnit: 4,
    dragDrop: false, screenReaderLabel: "Your code. Escape leaves the editor.",
    extraKeys: {
      Esc: () => $("try-samples").focus(),
      Tab: () => editor.execCommand(editor.somethingSelected() ? "indentMore"
        : editor.getOption("indentWithTabs") ? "insertTab" : "insertSoftTab"),
      "Shift-Tab": () => editor.somethingSelected() ? editor.execCommand("indentLess") : CodeMirror.Pass,
      "Ctrl-Enter": onTry,
      "Cmd-Enter": onTry,
    },
  });

  const starterOf = language => starters.find(starter => starter.language === language);
  const files = () => draft.files[draft.language];
  const current = () => files()[draft.tab] || files()[0];
  const isStarter = file => starters.some(({ name, text }) => file.name === name && file.text === text);
  const isTyped = file => file.typed && file.text.trim() && !isStarter(file);
  const names = list => list.map(file => file.name).join(", ");

  function freshFiles() {
    return starters.filter(({ language }) => language === draft.language).map(({ name, text }) => ({ name, text }));
  }

  function documentOf(file) {
    const language = LANGUAGES[languageOf(file.name)];
    if (!documents.has(file))
      documents.set(file, CodeMirror.Doc(file.text || "", language ? language.mode : null));
    return documents.get(file);
  }

  function save() {
    $("unsaved").hidden = remember(key, draft);
  }

  function draw() {
    if (!files()) draft.files[draft.language] = freshFiles();
    const hadFocus = $("tabs").contains(document.activeElement);
    $("tabs").replaceChildren(...files().map((file, tab) => {
      const button = element("button", { type: "button", textContent: file.name, onclick: () => change({ tab }) });
      button.setAttribute("aria-current", file === current());
      button.classList.toggle("marked", marks.some(mark => mark.file === file));
      return button;
    }));
    if (hadFocus) $("tabs").querySelector("[aria-current=true]").focus();
    $("language").value = draft.language;
    $("opaque").hidden = !current().base64;
    $("editor").hidden = !$("opaque").hidden;
    if (editor.getDoc() !== documentOf(current())) editor.swapDoc(documentOf(current()));
    // make takes only a tab before a command, also where Enter carries the indentation on.
    editor.setOption("indentWithTabs", /makefile[^/.]*(\.txt)?$|\.ma?k$/i.test(current().name));
    editor.refresh();
  }

  function change(changes) {
    Object.assign(draft, changes);
    draw();
    save();
  }

  function setFiles(list, tab = 0) {
    draft.files[draft.language] = list.length ? list : freshFiles();
    change({ tab });
  }

  function load() {
    draft = Object.assign({ files: {}, tab: 0 }, recall(key));
    if (!starterOf(draft.language)) draft.language = starters[0].language;
    if ($("input") && "input" in draft) $("input").value = draft.input;
    draw();
  }

  // Each language has its own files, so new ones go to theirs. A header alone says nothing.
  function languageFor(list) {
    const found = list.filter(file => !file.name.endsWith(".h")).map(file => languageOf(file.name));
    return found.includes(draft.language) ? draft.language : found.find(starterOf) || draft.language;
  }

  const lostBy = (old, list) =>
    old.filter(file => isTyped(file) && !list.some(({ text }) => text === file.text));

  // False if the student would rather keep what they typed.
  async function replace(list) {
    const language = languageFor(list);
    const lost = lostBy(draft.files[language] || [], list);
    if (lost.length && !await ask("Replace your code?",
      `What you typed in ${names(lost)} will be gone from the editor.`, ["Replace"])) return false;
    draft.language = language;
    setFiles(list);
    return true;
  }

  async function take(finding) {
    try {
      const list = await readAll(await finding);
      const language = languageFor(list);
      // A lone starter just gives way, but one of several may be a header that is still needed.
      const isWhole = list.some(({ name }) => /\.zip$/i.test(name));
      const old = (draft.files[language] || []).filter((file, i, all) => (all.length > 1 && !isWhole) || !isStarter(file));
      const others = old.filter(file => !list.some(({ name }) => name === file.name));
      if (!others.length) return await replace(list);
      const lost = lostBy(old.filter(file => !others.includes(file)), list);
      const choice = await ask("Keep your other files?", `The editor also has ${names(others)}.` +
        (lost.length ? ` Either way, what you typed in ${names(lost)} is replaced.` : ""),
      ["Keep them", "Remove them"]);
      if (!choice) return;
      draft.language = language;
      setFiles(choice === "Keep them" ? [...list, ...others] : list);
    } catch (error) {
      onTrouble(`Nothing was opened. ${error.message}`);
    }
  }

  async function askName(title, name) {
    let note = "";
    while (await ask(title, note, ["OK"], name)) {
      name = $("answer").value.trim();
      if (name.split("/").some(part => /^\.{0,2}$|\\/.test(part))) note = "Give a name such as stack.h.";
      else if (files().some(file => file.name === name)) note = "You already have a file of that name.";
      else return name;
    }
    return "";
  }

  function clearMarks() {
    marks.forEach(mark => mark.clear());
    marks = [];
    draw();
  }

  function markLine(file, item) {
    const doc = documentOf(file);
    const line = doc.getLineHandle(item.value - 1);
    // The student may have typed on while they waited.
    if (!line || line.text.trim() !== item.querySelector("code").textContent.trim()) return;
    doc.addLineClass(line, "background", item.className);
    const widgets = Array.from(item.querySelectorAll("p"), ({ textContent }) =>
      doc.addLineWidget(line, element("p", { textContent, className: `remark ${item.className}` })));
    const clear = () => {
      doc.removeLineClass(line, "background");
      widgets.splice(0).forEach(widget => widget.clear());
    };
    marks.push({ file, line, clear });
  }

  // Copies the marks of an explanation's listings to the editor.
  function mark(explanation) {
    clearMarks();
    for (const listing of explanation.querySelectorAll(".listing")) {
      const name = listing.previousElementSibling.querySelector("bdi").textContent;
      const file = files().find(file => file.name === name) ||
        files().find(file => file.name.endsWith(`/${name}`));
      if (file) listing.querySelectorAll(".faulty, .warned").forEach(item => markLine(file, item));
    }
    draw();
    const first = marks.find(({ file }) => file === current());
    if (first && !editor.hasFocus()) editor.scrollTo(null, editor.heightAtLine(first.line, "local") - 80);
  }

  function addTo(form) {
    for (const { name, text, base64 } of files())
      form.append("file", new Blob([base64 ? Uint8Array.from(atob(base64), c => c.charCodeAt(0)) : text]), name);
  }

  editor.on("changes", () => {
    Object.assign(current(), { text: editor.getValue(), typed: true });
    save();
  });
  $("language").append(...Object.keys(LANGUAGES).filter(starterOf).map(id => new Option(LANGUAGES[id].title, id)));
  $("language").hidden = $("language").length < 2;
  $("language").onchange = () => change({ language: $("language").value, tab: 0 });
  if ($("input")) $("input").oninput = () => change({ input: $("input").value });
  $("start-again").onclick = () => replace(freshFiles());
  $("new-file").onclick = async () => {
    const name = await askName("Name the new file", "");
    if (!name) return;
    setFiles([...files(), { name, text: "" }], files().length);
    editor.focus();
  };
  $("rename-file").onclick = async () => {
    const name = await askName("Rename the file", current().name);
    if (name) setFiles(files().map(file => file === current() ? Object.assign({}, file, { name }) : file), draft.tab);
  };
  $("remove-file").onclick = async () => {
    if (await ask("Remove this file?", `${current().name} will be gone from the editor.`, ["Remove"]))
      setFiles(files().filter(file => file !== current()));
  };

  const named = list => Array.from(list, blob => ({ name: blob.webkitRelativePath || blob.name, blob }));
  for (const id of ["files", "folder"]) {
    $(`choose-${id}`).onclick = () => $(id).click();
    $(id).onchange = () => {
      take(named($(id).files));
      $(id).value = "";
    };
  }
  // The whole page takes a drop, since a browser would leave it to show a file that missed.
  for (const type of ["dragover", "dragleave", "drop"])
    document.addEventListener(type, event => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type !== "drop" || $("question").open) return;
      const entries = Array.from(event.dataTransfer.items, item => item.webkitGetAsEntry()).filter(Boolean);
      const found = [];
      take(entries.some(entry => entry.isDirectory)
        ? Promise.all(entries.map(entry => walk(entry, found))).then(() => found)
        : named(event.dataTransfer.files));
    });
  // Otherwise a forgotten tab would write its old text over the draft.
  addEventListener("storage", event => event.key === key && event.newValue && load());
  addEventListener("beforeunload", event => $("unsaved").hidden || event.preventDefault());

  load();
  return { addTo, replace, mark, clearMarks };
}
