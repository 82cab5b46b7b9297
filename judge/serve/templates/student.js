// Sends a student's code, and shows what becomes of it. It is served as one script with workspace.js.
/* global $, ask, element, openWorkspace, recall, remember */
"use strict";

const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));
const withTimeout = options => Object.assign({ signal: AbortSignal.timeout(90000) }, options);

// The status is 0 if no whole answer came.
async function call(path, body) {
  const { token } = document.body.dataset;
  try {
    const response = await fetch(`/api/${path}`, withTimeout({
      method: body ? "POST" : "GET", body, headers: token ? { Authorization: `Bearer ${token}` } : {},
    }));
    const isJson = /json/.test(response.headers.get("Content-Type"));
    return { status: response.status, data: isJson ? await response.json() : {} };
  } catch (error) {
    return { status: 0, data: {} };
  }
}

// Times, scores and tries are the server's to work out, so those parts of the page are fetched anew.
let refreshes = 0;
const lastFetched = new Map(Array.from(document.querySelectorAll("[data-live]"), part => [part, part.innerHTML]));

async function refresh() {
  const turn = ++refreshes;
  const text = await fetch(location.pathname, withTimeout())
    .then(response => response.ok ? response.text() : "").catch(() => "");
  if (turn !== refreshes) return;
  const page = new DOMParser().parseFromString(text, "text/html");
  for (const [part, markup] of lastFetched) {
    const fresh = page.getElementById(part.id);
    if (!fresh || fresh.innerHTML === markup) continue;
    const focused = part.contains(document.activeElement) && document.activeElement.id;
    lastFetched.set(part, fresh.innerHTML);
    part.replaceChildren(...fresh.childNodes);
    if (focused && $(focused)) $(focused).focus({ preventScroll: true });
  }
  document.dispatchEvent(new Event("refreshed"));
}

async function keepFresh() {
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  addEventListener("pageshow", event => event.persisted && refresh());
  for (let tick = 1; ; tick++) {
    await pause(3000);
    if (!document.hidden && (tick % 10 === 0 || document.querySelector("[data-waiting]"))) await refresh();
  }
}

// In the last two minutes. It counts from the server's figure, since this machine's clock may be wrong.
function countDown() {
  const badge = document.querySelector("[data-seconds]");
  if (!badge) return;
  badge.dueAt = badge.dueAt || performance.now() + 1000 * (badge.dataset.seconds - 1);
  const left = Math.floor((badge.dueAt - performance.now()) / 1000);
  badge.textContent = left > 0 ? `in ${left} s` : "time is up";
}

function say(id, ...parts) {
  if ($(id).textContent !== parts[0]) $(id).replaceChildren(...parts);
  $(id).hidden = !parts.length;
}

function reasonFor({ status, data }) {
  if (status === 401) return "Your link no longer works. Ask your teacher for a new one.";
  if (data.error) return data.error.replace(/^./, first => first.toUpperCase()).replace(/([^.])$/, "$1.");
  if (status === 413) return "Your files are too large.";
  return status ? `The server answered with status ${status}.` : "The server cannot be reached.";
}

function describeWait({ status, data }) {
  if (status !== 200) return "The server cannot be reached just now. It has your code, and this page keeps asking.";
  if (data.status === "running") return "Running your code…";
  return data.ahead ? `Waiting, with about ${data.ahead} ahead of you…` : "Waiting for its turn…";
}

function openProblem() {
  const key = `judge-attempt-${$("work").dataset.draft}`;
  const workspace = openWorkspace({ onTry: () => send("tries"), onTrouble: refuse });
  let followed = null;
  let shownHtml = null; // of the followed attempt, once it is done

  const reveal = () => $("outcome").scrollIntoView({ block: "nearest" });
  const rowOf = id => Array.from($("history").querySelectorAll("li")).find(row => row.dataset.id === id);

  function refuse(text) {
    say("refusal", text);
    $("refusal").scrollIntoView({ block: "nearest" });
  }

  function clearOutcome() {
    followed = shownHtml = null;
    remember(key, null);
    ["refusal", "receipt", "progress", "verdict", "result"].forEach(id => say(id));
    workspace.clearMarks();
  }

  function showReceipt(id) {
    const row = rowOf(id);
    const late = row && row.querySelector(".late");
    const when = row ? ` ${row.querySelector("a").textContent}${late ? `, ${late.textContent}` : ""}.` : "";
    const counts = !document.body.dataset.token ? " This is practice, and is not graded."
      : !row ? "" : row.matches(".counts") ? " This is the one that counts." : " A later one counts instead.";
    const parts = [element("b", { textContent: "Handed in" }), when + counts,
      element("small", { textContent: `Receipt ${id}` })];
    // A screen reader would say it again.
    if (!$("receipt").textContent.endsWith(`Handed in${when}${counts}Receipt ${id}`)) say("receipt", ...parts);
  }

  function showResult({ isHandIn }, html) {
    // The server made this markup, and has escaped all that a student wrote.
    $("result").innerHTML = shownHtml = html;
    if (!isHandIn)
      $("result").prepend(element("p", { className: "callout hint note", textContent: "This was a try. It was not handed in." }));
    $("result").hidden = false;
    const gist = $("result").querySelectorAll(".heading .points, .heading + .message");
    say("verdict", `Done. ${Array.from(gist, part => part.textContent).join(". ")}`);
    workspace.mark($("result"));
  }

  // An attempt is {id, isHandIn}. It is remembered, so that a reload goes on waiting for it.
  async function follow(attempt, isNew) {
    followed = attempt;
    remember(key, attempt);
    if (attempt.isHandIn && (isNew || rowOf(attempt.id))) showReceipt(attempt.id);
    if (isNew) refresh().then(() => followed === attempt && attempt.isHandIn && showReceipt(attempt.id));
    for (let wait = 60; ; wait = Math.min(wait * 1.3, 2000)) {
      const answer = await call(`submissions/${attempt.id}`);
      if (followed !== attempt) return;
      if (answer.status === 401 || answer.status === 404) {
        clearOutcome();
        if (answer.status === 401) refuse(reasonFor(answer));
        else if (isNew) refuse("The server no longer has this attempt. Send it again.");
        return;
      }
      if (answer.data.status === "done") {
        say("progress");
        showResult(attempt, answer.data.html || "");
        if (isNew) ($("result").querySelector(".heading") || $("result")).scrollIntoView({ block: "nearest" });
        await refresh();
        if (followed === attempt && attempt.isHandIn) showReceipt(attempt.id);
        return;
      }
      say("progress", describeWait(answer));
      await pause(wait);
    }
  }

  // A hand-in is judged again when a test changes, and a later one may count in its place.
  async function catchUp() {
    const attempt = followed;
    if (shownHtml === null || !attempt.isHandIn) return;
    const { data } = await call(`submissions/${attempt.id}`);
    if (followed !== attempt || !data.html) return;
    if (rowOf(attempt.id)) showReceipt(attempt.id);
    if (data.html === shownHtml) return;
    showResult(attempt, data.html);
    $("result").prepend(element("p", { className: "callout hint note", textContent: "This hand-in has been judged again." }));
    refresh();
  }

  // The server refuses a hand-in that is later, by its own clock, than the student has agreed to.
  async function post(path, form) {
    for (let days = 0; ;) {
      if (path === "submissions") form.set("days_late", days);
      say("progress", "Sending…");
      reveal();
      const answer = await call(path, form);
      say("progress");
      if (answer.status !== 409 || !answer.data.days_late) return answer;
      if (!await ask("Hand in late?", answer.data.error, ["Hand in late"]))
        return { status: 409, data: { error: "You chose not to hand in late, so nothing has changed." } };
      days = answer.data.days_late;
    }
  }

  async function send(path, input) {
    if ($("work").getAttribute("aria-busy") === "true") return;
    $("work").setAttribute("aria-busy", true);
    clearOutcome();
    const form = new FormData();
    form.set("problem", $("work").dataset.problem);
    // As a file, since a form would change the line ends of a text.
    if (input !== undefined) form.set("input", new Blob([input]), "input");
    workspace.addTo(form);
    const answer = await post(path, form);
    $("work").setAttribute("aria-busy", false);
    const isHandIn = path === "submissions";
    if (answer.status === 202 && answer.data.id) {
      follow({ id: answer.data.id, isHandIn }, true);
      return;
    }
    if (isHandIn && [0, 502, 504].includes(answer.status))
      refuse("No receipt: the connection was lost, so do not count on this hand-in. Your code is still here. Hand it in again.");
    else
      refuse(`${isHandIn ? "Not handed in" : "Not tried"}. ${reasonFor(answer)}`);
    refresh();
  }

  async function reopen(id) {
    const answer = await call(`submissions/${id}/files`);
    if (answer.status !== 200) return refuse(`It could not be reopened. ${reasonFor(answer)}`);
    if (!await workspace.replace(answer.data)) return;
    clearOutcome();
    follow({ id, isHandIn: true }, false);
    $("work").focus();
  }

  document.addEventListener("refreshed", catchUp);
  $("try-samples").onclick = () => send("tries");
  $("hand-in").onclick = () => send("submissions");
  $("history").onclick = ({ target }) => target.matches("button") && reopen(target.closest("li").dataset.id);
  if ($("own")) {
    $("try-input").onclick = () => send("tries", $("input").value);
    $("show-input").onclick = () => {
      $("own").hidden = !$("own").hidden;
      $("show-input").setAttribute("aria-expanded", !$("own").hidden);
      $("input").focus();
    };
  }
  if (recall(key)) follow(recall(key), false);
}

if ($("work")) openProblem();
keepFresh();
setInterval(countDown, 250);
