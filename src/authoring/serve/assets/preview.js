// Keeps the page in step with `deney serve`, and holds what the author's tools share.
"use strict";

/**
 * @typedef {Record<string, string>} Declared The value that each control starts at.
 * @type {{version: string, secret: string, lesson: string | null, declared: Declared, words: Record<string, string>}}
 */
const preview = JSON.parse(part("preview")?.textContent ?? "{}");

/**
 * Asks the server to do something. What it throws has a message for the user.
 * @param {string} action
 * @param {object} request
 */
async function askServer(action, request) {
  const reply = await fetch(`/_deney/do/${action}`, {
    method: "POST",
    headers: { "X-Deney-Secret": preview.secret },
    body: JSON.stringify(request),
    // Under the page's own policy, a browser may withhold the `Origin` that the server checks.
    referrerPolicy: "same-origin",
  }).catch(() => null);
  if (!reply) throw new Error(preview.words.stopped);
  if (reply.ok) return reply.json();
  throw new Error([403, 409].includes(reply.status) ? preview.words.page_is_old : await reply.text());
}

/** @param {HTMLElement | undefined} element */
function pointTo(element) {
  for (const earlier of all(".sought")) earlier.classList.remove("sought");
  element?.classList.add("sought");
  element?.scrollIntoView({ block: "start" });
}

/**
 * A tool that a reload would interrupt sets `follow`, which brings the page up to date itself and says whether it could.
 * @type {{follow: (() => Promise<boolean>) | null}}
 */
const newVersion = { follow: null };

/**
 * Calls `prepare` now, and again whenever the tools have been replaced without a reload.
 * @param {() => void} prepare
 */
function withEachTools(prepare) {
  prepare();
  document.addEventListener("deney:tools", prepare);
}

{
  /**
   * The browser keeps the scroll position. A control whose setting was saved starts there, or it would hide the save.
   * @param {Declared} declared
   */
  const reload = (declared) => {
    const address = new URL(location.href);
    for (const [name, value] of Object.entries(preview.declared)) {
      if (declared[name] !== value) address.searchParams.delete(name);
    }
    history.replaceState(null, "", address);
    location.reload();
  };

  // A reload would cancel the way to another page. The page may stay all the same, as after a download.
  const TIME_TO_LEAVE_MS = 10_000;
  let leftAt = -Infinity;
  addEventListener("beforeunload", () => (leftAt = performance.now()));
  const isLeaving = () => performance.now() - leftAt < TIME_TO_LEAVE_MS;

  // It asks again and again, because a connection held open by each tab would use up the six that a browser allows.
  const ask = async () => {
    /** @type {{version: string, building: boolean, declared: Declared} | null} */
    const status = await fetch(`/_deney/status/${encodeURIComponent(preview.lesson ?? "")}`)
      .then((reply) => reply.json())
      .catch(() => null);
    // A server that has just started has no version yet, and no lesson to show in place of this one.
    const isNew = status?.version && status.version !== preview.version;
    if (isNew && !(await newVersion.follow?.()) && !isLeaving()) return reload(status.declared);
    const building = part("building");
    const state = status ? (status.building ? preview.words.building : "") : preview.words.stopped;
    if (building && building.textContent !== state) building.textContent = state;
    setTimeout(ask, document.hidden || !status ? 1000 : 100);
  };
  ask();
}
