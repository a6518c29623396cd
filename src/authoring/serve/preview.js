// Reloads the page when the course has changed, and works the author's tools. The browser keeps the scroll position.
"use strict";
{
  const shown = document.currentScript?.dataset.version;
  const building = part("building");

  // It asks again and again, because a connection held open by each tab would use up the six that a browser allows.
  const ask = async () => {
    /** @type {{version: string, building: boolean} | null} */
    const status = await fetch("/_deney/status")
      .then((reply) => reply.json())
      .catch(() => null);
    if (status && status.version !== shown) return location.reload();
    const state = status ? (status.building ? "Building…" : "") : "deney serve has stopped";
    if (building && building.textContent !== state) building.textContent = state;
    setTimeout(ask, document.hidden || !status ? 1000 : 100);
  };
  ask();

  const messages = part("messages");
  const CLOSED = "deney-messages-closed";
  if (messages instanceof HTMLDetailsElement) {
    if (sessionStorage.getItem(CLOSED)) messages.open = false;
    messages.querySelector("summary")?.addEventListener("click", () => {
      sessionStorage.setItem(CLOSED, messages.open ? "yes" : "");
    });
  } else if (shown) {
    // Everything was mended, so the next fault is news.
    sessionStorage.removeItem(CLOSED);
  }

  for (const item of all("[data-sentence]")) {
    const [verdict] = all(`[data-guard="${item.dataset.sentence}"]`);
    const pieces = all(`[data-claim="${verdict?.dataset.opens}"]`);
    const sentence = make("button", "sentence", pieces.map((piece) => piece.textContent).join(""));
    sentence.dir = "auto";
    sentence.addEventListener("click", () => goTo(pieces[0]));
    item.prepend(sentence);
  }

  /** @param {HTMLElement | undefined} element */
  const goTo = (element) => {
    for (const earlier of all(".sought")) earlier.classList.remove("sought");
    element?.classList.add("sought");
    element?.scrollIntoView({ block: "start" });
  };
  /** @param {string} selector */
  const nextOf = (selector) => {
    const candidates = all(selector);
    const last = candidates.findIndex((element) => element.classList.contains("sought"));
    return last >= 0 ? candidates[last + 1] : candidates.find((element) => element.getBoundingClientRect().top > 0);
  };

  const CHANGED = "[data-was]";
  part("next-change")?.addEventListener("click", () => goTo(nextOf(CHANGED) ?? all(CHANGED)[0]));

  // After this lesson's last gap, the link leads on to the next lesson that has one.
  const GAP = ".pair > :last-child [data-untranslated]";
  const nextGap = part("next-gap");
  nextGap?.addEventListener("click", (event) => {
    const isOnlyLesson = nextGap.getAttribute("href")?.startsWith("#");
    const gap = nextOf(GAP) ?? (isOnlyLesson ? all(GAP)[0] : undefined);
    if (gap) event.preventDefault();
    goTo(gap);
  });
  if (location.hash === "#deney-gap") {
    history.replaceState(null, "", location.pathname + location.search);
    goTo(all(GAP)[0]);
  }
}
