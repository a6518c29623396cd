// The field that a translation is typed in, and the palette of tags under it.
"use strict";

class TranslationField {
  /** Each is one chip, or those that open, divide and close one block. @type {Chip[][]} */
  #groups = [];
  /** Those of the source, in its order and with its repeats. @type {Chip[][]} */
  #inSource = [];
  /** Where the caret was when the field last had it. @type {Range | null} */
  #caret = null;
  /**
   * Asks for the words of a chip that has forms. `replaced` is that chip, if it is in the field already.
   * @type {(chip: Chip, replaced: HTMLElement | null) => void}
   */
  editForms = () => {};

  /**
   * @param {HTMLElement} element
   * @param {HTMLElement} palette
   */
  constructor(element, palette) {
    this.element = element;
    this.palette = palette;
    document.addEventListener("selectionchange", () => this.#noteCaret());
    element.addEventListener("input", () => {
      this.#noteCaret();
      this.#showUse();
    });
    element.addEventListener("keydown", (event) => this.#onKey(event));
    element.addEventListener("beforeinput", (event) => {
      // A translation is plain text and tags, in one paragraph.
      if (/^(format|insertParagraph|insertFromDrop|deleteByDrag)/.test(event.inputType)) event.preventDefault();
    });
    element.addEventListener("click", ({ target }) => {
      const chip = target instanceof Element ? target.closest(".chip.forms") : null;
      if (chip instanceof HTMLElement) this.editForms(JSON.parse(chip.dataset.chip ?? ""), chip);
    });
    for (const type of ["copy", "cut"]) element.addEventListener(type, (event) => this.#onCopy(/** @type {ClipboardEvent} */ (event)));
    element.addEventListener("paste", (event) => {
      event.preventDefault();
      const own = event.clipboardData?.getData("application/x-deney-pieces");
      this.insert(own ? JSON.parse(own) : this.#parse(event.clipboardData?.getData("text/plain") ?? ""));
    });
  }

  get pieces() {
    return piecesIn(this.element);
  }

  get text() {
    return typedText(this.pieces).trim();
  }

  /** @param {Piece[]} pieces */
  show(pieces) {
    this.element.replaceChildren(...pieces.map(chipOrText));
    this.#caret = null;
    this.#showUse();
  }

  /**
   * Fills the palette with the source's tags, then with those of its numbers that it has only in another form.
   * @param {Piece[]} source
   * @param {Chip[]} numbers
   */
  offer(source, numbers) {
    /** @type {[Chip[][], Chip[][]]} */
    const [groups, opened] = [[], []];
    for (const chip of [...source.flatMap((piece) => ("tag" in piece ? [piece] : [])), ...numbers]) {
      if (chip.kind === "else") opened.at(-1)?.push(chip);
      else if (chip.kind === "close") opened.pop()?.push(chip);
      else if (chip.kind !== "comment") groups.push([chip]);
      if (chip.kind === "open") opened.push(groups[groups.length - 1]);
    }
    this.#inSource = groups.filter(([first]) => source.includes(first));
    this.#groups = [...new Map(groups.map((group) => [typedText(group).replace(/\s/g, ""), group])).values()];
    const button = (/** @type {Chip[]} */ group, /** @type {number} */ index) => {
      const element = make("button", "", make("kbd", "", index < 9 ? String(index + 1) : ""), ...group.map(chipOrText));
      if (group[0].kind === "value" && group[0].detail) element.append(make("small", "", group[0].detail));
      element.addEventListener("click", () => this.#use(group));
      return element;
    };
    this.palette.replaceChildren(...this.#groups.map(button));
  }

  /** The groups that the translation needs and lacks. */
  get lacking() {
    const present = new Set(this.pieces.map((piece) => ("key" in piece ? piece.key : null)));
    const needed = this.#groups.filter(([first]) => first.key !== null && !present.has(first.key));
    return needed.filter(([first], index) => needed.findIndex(([other]) => other.key === first.key) === index);
  }

  /** The source's first group that the field has fewer of. A translation may have a repeated number only once. */
  get #next() {
    const present = this.pieces.map((piece) => ("key" in piece ? piece.key : null));
    for (const group of this.#inSource.filter(([first]) => first.key !== null)) {
      const at = present.indexOf(group[0].key);
      if (at < 0) return group;
      present.splice(at, 1);
    }
    return undefined;
  }

  focus() {
    const caret = this.#caret;
    this.element.focus({ preventScroll: true });
    const selection = getSelection();
    if (caret && this.element.contains(caret.startContainer)) {
      selection?.setBaseAndExtent(caret.startContainer, caret.startOffset, caret.endContainer, caret.endOffset);
    } else {
      selection?.collapse(this.element, this.element.childNodes.length);
    }
  }

  /**
   * At the caret, or in place of the selection or of the chip `replaced`.
   * @param {Piece[]} pieces
   * @param {HTMLElement | null} [replaced]
   * @param {Piece} [last] The piece that the caret is to follow.
   */
  insert(pieces, replaced, last = pieces.at(-1)) {
    this.#noteCaret();
    if (replaced) (this.#caret = new Range()).selectNode(replaced);
    this.focus();
    const nodes = pieces.map(chipOrText);
    const beforeCaret = nodes[pieces.findIndex((piece) => piece === last)];
    if (beforeCaret instanceof HTMLElement) beforeCaret.dataset.beforeCaret = "";
    // Only this way of changing the field lets the browser undo the change.
    document.execCommand("insertHTML", false, make("div", "", ...nodes).innerHTML);
    for (const chip of all("[data-before-caret]", this.element)) {
      delete chip.dataset.beforeCaret;
      (this.#caret = new Range()).setStartAfter(chip);
      this.focus();
    }
  }

  /**
   * Gives the chips what the server says that they print.
   * @param {Record<string, string>} shown By tag.
   */
  showPrinted(shown) {
    for (const element of all(".chip.value", this.element)) {
      /** @type {Chip} */
      const chip = JSON.parse(element.dataset.chip ?? "");
      if (!(chip.tag in shown) || shown[chip.tag] === chip.shown) continue;
      element.dataset.chip = JSON.stringify({ ...chip, shown: shown[chip.tag] });
      element.firstElementChild?.replaceChildren(shown[chip.tag]);
    }
  }

  #noteCaret() {
    const selection = getSelection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
    if (!range || !this.element.contains(range.commonAncestorContainer)) return;
    this.#caret = range.cloneRange();
    // A click or a redo can leave it inside a chip, where nothing can be typed.
    const chip = all(".chip", this.element).find((one) => one.contains(range.commonAncestorContainer));
    if (!chip) return;
    this.#caret.selectNode(chip);
    if (range.collapsed) this.#caret.collapse(false);
    if (document.activeElement === this.element) this.focus();
  }

  #selected() {
    this.#noteCaret();
    return this.#caret ? piecesIn(this.#caret.cloneContents()) : [];
  }

  /**
   * A block's chips go around the selection. With nothing selected, the caret ends up inside them.
   * @param {Chip[]} group
   */
  #use([first, ...rest]) {
    if (first.forms) return this.editForms(first, null);
    const inside = rest.length > 0 ? this.#selected() : [];
    this.insert([first, ...inside, ...rest], null, typedText(inside) === "" ? first : rest[0]);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const digit = event.ctrlKey && !event.altKey ? /^Digit([1-9])$/.exec(event.code) : null;
    if (event.isComposing || !(digit || event.key === "F2")) return;
    event.preventDefault();
    const group = digit ? this.#groups[Number(digit[1]) - 1] : this.#next;
    const selected = this.#selected().filter((piece) => typedText([piece]) !== "");
    const [chip] = all(".chip.forms", this.element).filter((one) => this.#caret?.intersectsNode(one));
    if (!digit && chip && selected.length === 1) this.editForms(JSON.parse(chip.dataset.chip ?? ""), chip);
    else if (group) this.#use(group);
  }

  /** @param {ClipboardEvent} event */
  #onCopy(event) {
    event.preventDefault();
    const pieces = this.#selected();
    event.clipboardData?.setData("text/plain", typedText(pieces));
    event.clipboardData?.setData("application/x-deney-pieces", JSON.stringify(pieces));
    if (event.type === "cut") document.execCommand("delete");
  }

  /**
   * Text from elsewhere, in which the source's tags become chips.
   * @param {string} text
   * @returns {Piece[]}
   */
  #parse(text) {
    const known = new Map(this.#groups.flat().map((chip) => [chip.tag, chip]));
    const parts = text.replace(/\s*\n\s*/g, " ").split(/(\{\{[^}]*\}\}+)/);
    return parts.map((typed) => known.get(typed) ?? { text: typed });
  }

  #showUse() {
    const lacking = new Set(this.lacking.map(([first]) => first.key));
    this.#groups.forEach(([first], index) => this.palette.children[index].classList.toggle("needed", lacking.has(first.key)));
    shadeClaims();
  }
}
