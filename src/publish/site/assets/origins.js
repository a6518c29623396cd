// Opens the origin of a number, or the claim of a sentence.
"use strict";

/**
 * @typedef {[label: string, text: string][]} Settings
 * @typedef {(string | number)[]} Line A calculation: signs and words, and the places of its operands' steps.
 * @typedef {[command: number, lastWord: string]} Command
 * @typedef {{label: string, notes: number, code: string, lesson?: [address: string, title: string]}} Quantity
 * @typedef {{text: string, quantity: number, row: number, run?: Command, exact?: string, interval?: string, line?: Line}} Step
 * @typedef {object} Claim
 * @property {boolean} holds
 * @property {[holds: boolean | null, line: Line][]} lines
 * @property {string} code
 * @property {Command} run
 * @property {boolean} otherwise
 * @property {string} [replaced]
 * @typedef {object} Origins
 * @property {[step: number, was?: string][]} numbers
 * @property {Step[]} steps
 * @property {Quantity[]} quantities
 * @property {string[]} notes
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

  /** @type {Origins} */
  let origins;
  /**
   * What the card has shown, from the first number to the operand that is open.
   * @type {HTMLElement[][]}
   */
  let trail = [];

  /** @param {Settings} row */
  const settings = (row) => row.map(([label, text]) => make("span", "setting", `${label} `, make("bdi", "", text)));
  /**
   * @param {string} term
   * @param {(Node | string)[]} description
   */
  const fact = (term, ...description) => make("p", "fact", make("span", "term", term), " ", ...description);

  /**
   * @param {number} step
   * @param {string} className
   * @param {(Node | string)[]} children
   */
  const stepButton = (step, className, ...children) => {
    const button = make("button", className, ...children);
    button.addEventListener("click", () => show([...trail, describeStep(step)]));
    return button;
  };

  /**
   * @param {Line} line
   * @param {string} className
   */
  const calculation = (line, className = "") => {
    const pieces = line.map((piece) => (typeof piece === "string" ? piece : make("bdi", "figure", origins.steps[piece].text)));
    const paragraph = make("p", `calculation ${className}`, ...pieces);
    paragraph.dir = "auto";
    return paragraph;
  };

  /**
   * Each operand once, with its label and its row.
   * @param {Line} line
   */
  const operands = (line) => {
    const items = [...new Set(line.filter((piece) => typeof piece === "number"))].map((step) => {
      const { text, interval, quantity, row } = origins.steps[step];
      const figure = make("bdi", "figure", interval ? `${text} ± ${interval}` : text);
      figure.dir = interval ? "ltr" : "auto";
      const meaning = make("span", "", origins.quantities[quantity].label, " ", ...settings(origins.rows[row]));
      return make("li", "", stepButton(step, "operand", figure, " ", meaning));
    });
    return items.length > 0 ? [make("ul", "operands", ...items)] : [];
  };

  /**
   * @param {string} code
   * @param {Command} [run]
   */
  const foldedCode = (code, run) => {
    const details = make("details", "", make("summary", "", words.code), make("code", "", code));
    if (!run) return details;
    const command = `${origins.commands[run[0]]} ${run[1]}`;
    details.append(fact(words.rerun), make("div", "command", make("code", "", command), copyButton(() => command)));
    if (page.source) details.append(make("p", "", link(page.source, words.source)));
    return details;
  };

  /**
   * @param {string} address
   * @param {string} text
   */
  const link = (address, text) => Object.assign(make("a", "", text), { href: address });

  /**
   * @param {number} step
   * @param {string} [was]
   * @returns {HTMLElement[]}
   */
  const describeStep = (step, was) => {
    const { text, quantity, row, run, exact, interval, line } = origins.steps[step];
    const { label, notes, code, lesson } = origins.quantities[quantity];
    /** @type {HTMLElement[]} */
    const parts = [make("p", "title", make("span", "", label), make("bdi", "figure", text))];
    if (origins.rows[row].length > 0) parts.push(make("p", "", ...settings(origins.rows[row])));
    if (line) parts.push(calculation(line), ...operands(line));
    if (origins.notes[notes]) parts.push(make("p", "", origins.notes[notes]));
    if (was !== undefined) parts.push(fact(words.was, make("bdi", "", was)));
    if (exact) parts.push(fact(words.exact, make("bdi", "", exact)));
    if (interval) parts.push(fact(words.margin, make("bdi", "", `± ${interval}`)));
    if (lesson) parts.push(fact(words.fromLesson, link(...lesson)));
    return [...parts, foldedCode(code, run)];
  };

  /** @param {Claim} claim */
  const describeClaim = ({ holds, lines, code, run, otherwise, replaced }) => {
    const [look, title] = otherwise ? ["", words.otherwise] : holds ? ["holds", words.holds] : ["fails", words.fails];
    /** @type {HTMLElement[]} */
    const parts = [make("p", `title ${look}`, title)];
    if (replaced) parts.push(fact(words.replaced), make("blockquote", "", replaced));
    if (otherwise) parts.push(fact(words.otherNeeds));
    for (const [isMet, line] of lines) {
      const condition = calculation(line, isMet ? "met" : "unmet");
      const mark = make("span", isMet ? "holds" : "fails", isMet === null ? "?" : isMet ? "✓" : "✗");
      mark.role = "img";
      mark.ariaLabel = isMet === null ? "?" : isMet ? words.true : words.false;
      condition.prepend(mark, " ");
      parts.push(condition, ...operands(line));
    }
    return [...parts, foldedCode(code, run)];
  };

  /**
   * Shows the last of these, with a way back to the one before.
   * @param {HTMLElement[][]} pages
   */
  const show = (pages) => {
    trail = pages;
    const shut = make("button", "shut", "×");
    shut.ariaLabel = words.close;
    shut.addEventListener("click", () => card.hidePopover());
    card.replaceChildren(...pages[pages.length - 1], shut);
    card.ariaLabel = card.firstElementChild?.textContent ?? "";
    if (pages.length > 1) {
      const back = make("button", "back", words.back);
      back.addEventListener("click", () => show(pages.slice(0, -1)));
      card.prepend(back);
    }
    card.scrollTop = 0;
    place();
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  };

  /** Puts the card under what opened it, or above if there is room only there. */
  const place = () => {
    if (!opener) return;
    const { left, width, top, bottom } = opener.getBoundingClientRect();
    const [wide, high, gap] = [card.offsetWidth, card.offsetHeight, 8];
    const x = Math.min(left + width / 2 - wide / 2, document.documentElement.clientWidth - wide - gap);
    const isAbove = bottom + high + 2 * gap > innerHeight && top > high + 2 * gap;
    card.style.left = `${scrollX + Math.max(gap, x)}px`;
    card.style.top = `${scrollY + (isAbove ? top - high - gap : bottom + gap)}px`;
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
    origins = JSON.parse(part("origins")?.textContent ?? "{}");
    const numbers = element.dataset.origin?.split(" ").flatMap((index) => describeStep(...origins.numbers[Number(index)]));
    if (card.matches(":popover-open")) card.hidePopover();
    card.showPopover();
    opener = element;
    element.ariaExpanded = "true";
    lightSentence(element, true);
    show([numbers ?? describeClaim(origins.claims[Number(element.dataset.opens)])]);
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
