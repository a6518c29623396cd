// The panel of messages, and the button that steps through changed numbers.
"use strict";
withEachTools(() => {
  // Once closed, the panel stays closed until there is a fault that it didn't have then.
  const CLOSED_ON = "deney-messages-closed-on";
  const messages = part("messages");
  if (messages instanceof HTMLDetailsElement) {
    const faults = messages.dataset.faults?.split(" ").filter(Boolean) ?? [];
    const known = sessionStorage.getItem(CLOSED_ON)?.split(" ");
    const remember = (/** @type {boolean} */ isClosed) => {
      if (isClosed) sessionStorage.setItem(CLOSED_ON, faults.join(" "));
      else sessionStorage.removeItem(CLOSED_ON);
    };
    if (known) {
      messages.open = faults.some((fault) => !known.includes(fault));
      remember(!messages.open);
    }
    messages.querySelector("summary")?.addEventListener("click", () => remember(messages.open));
  } else if (preview.version) {
    sessionStorage.removeItem(CLOSED_ON);
  }

  for (const item of all("[data-sentence]")) {
    const [verdict] = all(`[data-guard="${item.dataset.sentence}"]`);
    const pieces = all(`[data-claim="${verdict?.dataset.opens}"]`);
    const sentence = make("button", "sentence", pieces.map((piece) => piece.textContent).join(""));
    sentence.dir = "auto";
    sentence.addEventListener("click", () => pointTo(pieces[0]));
    item.prepend(sentence);
  }

  for (const item of all("[data-record]")) {
    const id = item.dataset.record;
    const [sentence, accept, alert] = all(".sentence, .action, [role=alert]", item);
    sentence.addEventListener("click", () => pointTo(all(`[data-held~="${id}"]`).at(0) ?? all("p.verdict.held")[0]));
    accept.addEventListener("click", async () => {
      accept.toggleAttribute("disabled", true);
      try {
        await askServer("accept", { version: preview.version, lesson: preview.lesson, id });
      } catch (error) {
        alert.textContent = /** @type {Error} */ (error).message;
        accept.toggleAttribute("disabled", false);
      }
    });
  }

  /** @param {string} selector */
  const nextOf = (selector) => {
    const candidates = all(selector);
    const last = candidates.findIndex((element) => element.classList.contains("sought"));
    return last >= 0 ? candidates[last + 1] : candidates.find((element) => element.getBoundingClientRect().top > 0);
  };

  const CHANGED = "[data-was]";
  part("next-change")?.addEventListener("click", () => pointTo(nextOf(CHANGED) ?? all(CHANGED)[0]));
});
