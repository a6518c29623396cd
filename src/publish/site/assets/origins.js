// Opens the origin of a number, or the claim of a sentence.
"use strict";

/**
 * @typedef {[label: string, text: string][]} Settings
 * @typedef {{label: string, name: string, formula: string | null, kind: string}} Quantity
 * @typedef {{label: string, spelling: string, row: Settings, text: string}} Evidence
 * @typedef {{name: string, holds: boolean, formula: string, evidence: Evidence[], command: string}} Claim
 * @typedef {object} Origins
 * @property {[text: string, quantity: number, row: number, command: number, was?: string][]} numbers
 * @property {Quantity[]} quantities
 * @property {Settings[]} rows
 * @property {string[]} commands
 * @property {Claim[]} claims
 */
{
  const { words } = page;
  const card = make("div", "card");
  card.popover = "auto";
  card.role = "dialog";
  card.tabIndex = -1;
  card.dataset.part = "card";
  document.body.append(card);
  /** @type {HTMLElement | null} */
  let opener = null;

  /**
   * @param {string} term
   * @param {(Node | string)[]} description
   */
  const entry = (term, ...description) => [make("dt", "", term), make("dd", "", ...description)];
  /** @param {string} text */
  const code = (text) => make("code", "", text);
  /** @param {string} command */
  const rerun = (command) => entry(words.rerun, make("div", "command", code(command), copyButton(() => command)));
  /** @param {Settings} row */
  const settings = (row) => row.map(([label, text]) => make("span", "setting", `${label} `, make("bdi", "", text)));

  /**
   * @param {Origins} origins
   * @param {number} index
   */
  const describeNumber = (origins, index) => {
    const [text, quantity, row, command, was] = origins.numbers[index];
    const { label, name, formula, kind } = origins.quantities[quantity];
    const list = make("dl", "");
    if (was !== undefined) list.append(...entry(words.was, make("bdi", "", was)));
    list.append(...entry(words[kind], code(formula === null ? name : `${name} = ${formula}`)));
    if (origins.rows[row].length > 0) list.append(...entry(words.row, ...settings(origins.rows[row])));
    list.append(...rerun(origins.commands[command]));
    return [make("p", "title", make("span", "", label), make("bdi", "figure", text)), list];
  };

  /** @param {Claim} claim */
  const describeClaim = ({ name, holds, formula, evidence, command }) => {
    const facts = evidence.map(({ label, spelling, row, text }) => {
      const source = label === spelling || row.length > 0 ? [] : [make("bdi", "spelling", spelling)];
      return make("li", "", `${label}: `, make("bdi", "figure", text), " ", ...settings(row), ...source);
    });
    const list = make("dl", "", ...entry(words.claim, code(`${name} = ${formula}`)));
    if (facts.length > 0) list.append(...entry(words.evidence, make("ul", "", ...facts)));
    list.append(...rerun(command));
    return [make("p", holds ? "title holds" : "title fails", holds ? words.holds : words.fails), list];
  };

  /**
   * @param {HTMLElement} element
   * @param {boolean} isOn
   */
  const lightSentence = (element, isOn) => {
    if (element.dataset.opens === undefined) return;
    for (const piece of all(`[data-claim="${element.dataset.opens}"]`)) piece.classList.toggle("lit", isOn);
  };

  /** @param {HTMLElement} element */
  const open = (element) => {
    /** @type {Origins} */
    const origins = JSON.parse(part("origins")?.textContent ?? "{}");
    const numbers = element.dataset.origin?.split(" ").flatMap((index) => describeNumber(origins, Number(index)));
    const shut = make("button", "shut", "×");
    shut.ariaLabel = words.close;
    shut.addEventListener("click", () => card.hidePopover());
    card.replaceChildren(...(numbers ?? describeClaim(origins.claims[Number(element.dataset.opens)])), shut);
    card.ariaLabel = card.firstElementChild?.textContent ?? "";
    if (card.matches(":popover-open")) card.hidePopover();
    card.showPopover();
    opener = element;
    element.ariaExpanded = "true";
    lightSentence(element, true);

    const { left, width, top, bottom } = element.getBoundingClientRect();
    const [wide, high, gap] = [card.offsetWidth, card.offsetHeight, 8];
    const x = Math.min(left + width / 2 - wide / 2, document.documentElement.clientWidth - wide - gap);
    const isAbove = bottom + high + 2 * gap > innerHeight && top > high + 2 * gap;
    card.style.left = `${scrollX + Math.max(gap, x)}px`;
    card.style.top = `${scrollY + (isAbove ? top - high - gap : bottom + gap)}px`;
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  };

  card.addEventListener("beforetoggle", (event) => {
    if (event.newState === "open" || !opener) return;
    opener.ariaExpanded = "false";
    lightSentence(opener, false);
    if (card.contains(document.activeElement)) opener.focus({ preventScroll: true });
    opener = null;
  });

  /** @param {Event} event */
  const openerOf = ({ target }) => {
    const element = target instanceof Element ? target.closest('[data-opens], [data-origin][role="button"]') : null;
    return /** @type {HTMLElement | null} */ (element);
  };
  document.addEventListener("click", (event) => {
    const element = openerOf(event);
    if (element) open(element);
  });
  for (const type of ["pointerover", "pointerout"]) {
    document.addEventListener(type, (event) => {
      const element = openerOf(event);
      if (element && element !== opener) lightSentence(element, type === "pointerover");
    });
  }

  /**
   * A table is one stop for the Tab key, and the arrows move within it.
   * @param {HTMLElement} number
   * @param {string} key
   */
  const neighbour = (number, key) => {
    const cell = number.closest("td");
    const row = cell?.parentElement;
    if (!cell || !row) return undefined;
    const forward = document.dir === "rtl" ? "ArrowLeft" : "ArrowRight";
    const step = key === "ArrowDown" || key === forward ? 1 : -1;
    const isAcross = key === "ArrowLeft" || key === "ArrowRight";
    const line = isAcross ? row : /** @type {HTMLElement} */ (row.parentElement);
    const numbers = all(isAcross ? "[data-origin]" : `td:nth-child(${cell.cellIndex + 1}) [data-origin]`, line);
    return numbers[numbers.indexOf(number) + step];
  };
  document.addEventListener("keydown", (event) => {
    const number = openerOf(event);
    if (number?.dataset.origin === undefined) return;
    const next = event.key.startsWith("Arrow") ? neighbour(number, event.key) : undefined;
    if (next) {
      [number.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
      event.preventDefault();
    } else if (event.key === "Enter" || event.key === " ") {
      open(number);
      event.preventDefault();
    }
  });

  withEachText(() => {
    if (card.matches(":popover-open")) card.hidePopover();
    const entered = new Set();
    for (const number of all("[data-origin]:not([role], a *, summary *)")) {
      const body = number.closest("tbody");
      number.role = "button";
      number.ariaHasPopup = "dialog";
      if (number.querySelector("math")) number.ariaLabel = number.textContent;
      number.tabIndex = body && entered.has(body) ? -1 : 0;
      entered.add(body);
    }
  });
}
