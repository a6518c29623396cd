// The translation's texts on the page: their buttons, which of them are gaps, and bringing them up to date in place.
"use strict";

const pageTexts = {
  /** Those saved from this page. The server says so only after its next build. @type {Set<string>} */
  saved: new Set(),

  /** @param {string} [id] */
  all: (id) => all(id ? `[data-text="${id}"]` : "[data-text]"),

  /**
   * The gap that follows a text, or with none the first one that is in view or further down.
   * @param {HTMLElement | null} after
   */
  nextGap(after) {
    const texts = this.all();
    const start = after ? texts.indexOf(after) + 1 : texts.findIndex((text) => text.getBoundingClientRect().bottom > 0);
    return texts.slice(Math.max(start, 0)).find((text) => this.isGap(text) && text.dataset.text !== after?.dataset.text);
  },

  /** @param {HTMLElement} text */
  isGap(text) {
    return text.dataset.state !== "translated" && !this.saved.has(text.dataset.text ?? "");
  },

  /** Gives each text its button, which says its state and its line in the catalog. */
  label() {
    for (const button of all(".edit")) button.remove();
    for (const text of this.all()) {
      const { text: id = "", state = "", entry } = text.dataset;
      const button = make("button", "edit", make("span", "state", preview.words[state]));
      if (drafts.get(id)) button.append(make("b", "", preview.words.unsaved));
      if (entry) button.append(make("span", "place", entry.slice(entry.lastIndexOf("/") + 1)));
      Object.assign(button, { lang: preview.words.language, dir: "ltr" });
      Object.assign(button.dataset, { edits: id, state });
      // A `summary` is a button itself, and can hold no other.
      if (text.localName === "summary") text.parentElement?.before(button);
      else text.append(button);
    }
  },

  /**
   * The text that a click was on. A title, or a label in a table or a chart, is found by its words.
   * @param {Element} target
   */
  at(target) {
    const button = target.closest(".edit");
    if (button instanceof HTMLElement) return button.closest("[data-text]") ?? this.all(button.dataset.edits)[0];
    if (!target.closest(".pair > :last-child") || target.closest("a, button, summary, [role=button]")) return null;
    const words = target.closest("th, td, h1, text, figcaption")?.textContent ?? "";
    const wordsOf = (/** @type {Element} */ other) => other.firstElementChild?.textContent ?? "";
    const others = all(".other-text[data-text]").filter((other) => wordsOf(other) && words.includes(wordsOf(other)));
    return target.closest("[data-text]") ?? others.toSorted((a, b) => wordsOf(b).length - wordsOf(a).length).at(0);
  },

  /** Shows what was typed for texts that the author has since reworded or removed. */
  showOrphans() {
    for (const id of drafts.ids().filter((one) => this.all(one).length === 0)) {
      const typed = make("p", "with-chips", ...(drafts.get(id)?.pieces ?? []).map(chipOrText));
      const discard = make("button", "action", preview.words.discard);
      const box = make("div", "box orphan", make("small", "", preview.words.orphan), typed, discard);
      typed.dir = document.dir;
      discard.addEventListener("click", () => {
        drafts.remove(id);
        box.remove();
      });
      part("text")?.before(box);
    }
  },

  /**
   * Takes the texts and the tools from the server's new page, and leaves `editor` as it is and where it is.
   * Says whether that page is enough like this one.
   * @param {HTMLElement} editor
   * @param {string} id Of the text that is being edited.
   */
  async renew(editor, id) {
    const reply = await fetch(location.href).catch(() => null);
    const html = await reply?.text().catch(() => undefined);
    // The server has stopped, and a reload would leave the browser's error page.
    if (html === undefined) return true;
    const fresh = new DOMParser().parseFromString(html, "text/html");
    const [old, renewed] = [all(".pair"), all(".pair", fresh)];
    if (reply?.redirected || old.length !== renewed.length || !fresh.querySelector(`[data-text="${id}"]`)) return false;

    const top = editor.getBoundingClientRect().top;
    const opened = all(".pair details").map((details) => details.hasAttribute("open"));
    const freshPart = (/** @type {string} */ name) => all(`[data-part="${name}"]`, fresh)[0];
    old.forEach((pair, index) => pair.replaceWith(renewed[index]));
    all(".pair details").forEach((details, index) => details.toggleAttribute("open", opened[index] ?? false));
    for (const name of ["tools", "bar"]) part(name)?.replaceWith(freshPart(name));
    part("origins")?.replaceChildren(freshPart("origins").textContent ?? "");
    Object.assign(preview, JSON.parse(freshPart("preview").textContent ?? ""));
    document.title = fresh.title;
    for (const type of ["deney:text", "deney:tools"]) document.dispatchEvent(new Event(type));
    scrollBy(0, editor.getBoundingClientRect().top - top);
    return true;
  },
};
