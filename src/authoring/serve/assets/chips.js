// A text with tags, on the page: each tag is a chip, which is moved or deleted whole and can't be mistyped.
"use strict";

/**
 * @typedef {{helper: string, argument: string, words: Record<string, string>}} Forms
 * @typedef {object} Chip
 * @property {string} tag As the catalog has it.
 * @property {"value" | "open" | "else" | "close" | "comment" | "other"} kind
 * @property {string | null} key Chips with one key can stand in for each other. One that may be left out has none.
 * @property {string} shown
 * @property {string} label
 * @property {string} detail
 * @property {Forms | null} forms
 * @typedef {{text: string} | Chip} Piece
 */

/** @param {Piece} piece */
function chipOrText(piece) {
  if ("text" in piece) return document.createTextNode(piece.text);
  const forms = Object.values(piece.forms?.words ?? {}).join(" / ");
  const faces = { else: piece.tag.includes(" if") ? piece.shown : preview.words.otherwise, close: "✓", comment: "!" };
  const face = /** @type {Record<string, string>} */ (faces)[piece.kind] ?? (forms || piece.shown);
  const chip = make("span", `chip ${piece.forms ? "forms" : piece.kind}`, make("bdi", "", face));
  if (piece.label && !piece.forms) chip.append(make("small", "", piece.label));
  chip.contentEditable = "false";
  chip.title = [piece.detail, piece.tag].filter(Boolean).join("\n");
  chip.dataset.chip = JSON.stringify(piece);
  return chip;
}

/**
 * @param {Node} parent
 * @returns {Piece[]}
 */
function piecesIn(parent) {
  return [...parent.childNodes].flatMap((node) => {
    if (node instanceof HTMLElement && node.dataset.chip) return [JSON.parse(node.dataset.chip)];
    if (node instanceof HTMLBRElement) return [{ text: "\n" }];
    return node instanceof Text ? [{ text: node.data }] : piecesIn(node);
  });
}

/**
 * As the catalog has it.
 * @param {Piece[]} pieces
 */
function typedText(pieces) {
  return pieces.map((piece) => ("text" in piece ? piece.text : piece.tag)).join("");
}

/**
 * As near to what a reader sees as the chips alone can tell.
 * @param {Piece[]} pieces
 */
function shownText(pieces) {
  return pieces.map((piece) => ("text" in piece ? piece.text : piece.kind === "value" ? piece.shown : "")).join("");
}

/** Shades the words inside each claim. A highlight changes no element, so it disturbs no input method. */
function shadeClaims() {
  const ranges = [];
  for (const text of all(".with-chips")) {
    const opened = [];
    for (const chip of all(".chip.open, .chip.close", text)) {
      if (chip.classList.contains("open")) {
        opened.push(chip);
      } else if (opened.length > 0) {
        const range = new Range();
        range.setStartAfter(/** @type {HTMLElement} */ (opened.pop()));
        range.setEndBefore(chip);
        ranges.push(range);
      }
    }
  }
  CSS.highlights?.set("deney-claim", new Highlight(...ranges));
}

/**
 * One text, with the words that `then` had struck out and those that `now` has marked.
 * @param {Piece[]} then
 * @param {Piece[]} now
 */
function differences(then, now) {
  const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
  /** @type {(piece: Piece) => Piece[]} */
  const split = (piece) => ("text" in piece ? [...segmenter.segment(piece.text)].map((word) => ({ text: word.segment })) : [piece]);
  const [old, fresh] = [then, now].map((pieces) => pieces.flatMap(split));
  const [oldKeys, freshKeys] = [old, fresh].map((words) => words.map((word) => typedText([word])));

  // How many words the rests of the two texts, from each pair of places on, have in common.
  const common = Array.from({ length: old.length + 1 }, () => new Uint16Array(fresh.length + 1));
  for (let o = old.length - 1; o >= 0; o -= 1) {
    for (let f = fresh.length - 1; f >= 0; f -= 1) {
      common[o][f] = oldKeys[o] === freshKeys[f] ? common[o + 1][f + 1] + 1 : Math.max(common[o + 1][f], common[o][f + 1]);
    }
  }

  const text = new DocumentFragment();
  /** @type {(name: "del" | "ins", word: Piece) => void} */
  const mark = (name, word) => {
    if (text.lastChild?.nodeName !== name.toUpperCase()) text.append(make(name, ""));
    text.lastChild?.appendChild(chipOrText(word));
  };
  let [o, f] = [0, 0];
  while (o < old.length || f < fresh.length) {
    if (oldKeys[o] === freshKeys[f]) {
      text.append(chipOrText(fresh[f]));
      [o, f] = [o + 1, f + 1];
    } else if (f === fresh.length || (o < old.length && common[o + 1][f] >= common[o][f + 1])) {
      mark("del", old[o++]);
    } else {
      mark("ins", fresh[f++]);
    }
  }
  return text;
}
