// The buttons beside a student's link.
"use strict";

const link = document.getElementById("link");
const renew = document.getElementById("renew");
const say = (text) => { document.getElementById("said").textContent = text; };

document.getElementById("copy").addEventListener("click", async () => {
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    say("Copied.");
  } catch (refusal) {
    say("The browser would not copy it. It is selected, so press Ctrl-C.");
  }
});

renew.addEventListener("click", async () => {
  if (!confirm("The present link will stop working. The student's work stays. Make a new one?")) return;
  try {
    const response = await fetch(`/api/links/${encodeURIComponent(renew.dataset.student)}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${document.body.dataset.token}` },
    });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    link.value = answer.link;
    say("This is the new link, and links.csv has it too. Send it to the student.");
  } catch (failure) {
    say(`That failed, so reload this page to see which link works: ${failure.message}`);
  }
});
