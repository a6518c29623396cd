// What has been typed and not saved. The browser keeps it, so it outlasts a reload, a closed tab and a stopped server.
"use strict";

/** @typedef {{pieces: Piece[], replaces: string, lesson: string | null}} Draft */
const drafts = {
  prefix: `deney-draft:${document.documentElement.lang}:`,

  /**
   * @param {string} id
   * @returns {Draft | null}
   */
  get(id) {
    return JSON.parse(localStorage.getItem(this.prefix + id) ?? "null");
  },

  /**
   * @param {string} id
   * @param {Piece[]} pieces
   * @param {string} replaces The version of the entry that it was typed over.
   */
  set(id, pieces, replaces) {
    localStorage.setItem(this.prefix + id, JSON.stringify({ pieces, replaces, lesson: preview.lesson }));
  },

  /** @param {string} id */
  remove(id) {
    localStorage.removeItem(this.prefix + id);
  },

  /** The ids of those that were typed on this lesson's page. */
  ids() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    return keys.map((key) => key.slice(this.prefix.length)).filter((id) => this.get(id)?.lesson === preview.lesson);
  },
};
