// Searches the course in the page's language. It looks for parts of words, so it needs no spaces and no stemming.
"use strict";

/**
 * @typedef {[address: string, title: string, sections: [id: string, title: string, text: string][]]} Indexed
 * @typedef {{address: string, id: string, title: string, text: string, foldedTitle: string, folded: string}} Section
 */
{
  const MOST_RESULTS = 30;
  const dialog = part("search");
  const input = dialog?.querySelector("input");
  const [results, summary] = ["results", "found"].map(part);

  /**
   * Ignores case, accents and vowel points, and takes Turkish `ı` and `İ` for `i`, as any keyboard can type that.
   * @param {string} text
   */
  const fold = (text) =>
    text
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670]|\u0640|\p{Cf}/gu, "")
      .replaceAll("ı", "i")
      .replaceAll("ß", "ss")
      .replaceAll("ς", "σ")
      .replaceAll("’", "'");

  /** @type {Promise<Section[]> | undefined} */
  let index;
  const loadIndex = async () => {
    const lessons = /** @type {Indexed[]} */ (await load(page.index));
    return lessons.flatMap(([address, lesson, sections]) =>
      sections.map(([id, heading, text]) => {
        const title = heading && heading !== lesson ? `${lesson} › ${heading}` : lesson;
        return { address, id, title, text, foldedTitle: fold(heading || lesson), folded: fold(`${title} ${text}`) };
      }),
    );
  };

  /**
   * The text from a little before the first match, with the matches marked.
   * @param {string} text
   * @param {string[]} terms
   * @param {number} length
   */
  const excerpt = (text, terms, length) => {
    // Folding changes lengths, so each folded letter remembers where it came from.
    const letters = [...text];
    const foldedLetters = letters.map(fold);
    const sources = foldedLetters.flatMap((letter, at) => Array.from({ length: letter.length }, () => at));
    const folded = foldedLetters.join("");
    const isMatch = letters.map(() => false);
    for (const term of terms) {
      for (let at = folded.indexOf(term); at >= 0; at = folded.indexOf(term, at + term.length)) {
        isMatch.fill(true, sources[at], sources[at + term.length] ?? letters.length);
      }
    }
    const start = letters.length > length ? Math.max(0, isMatch.indexOf(true) - 40) : 0;
    const end = Math.min(letters.length, start + length);
    /** @type {(Node | string)[]} */
    const pieces = [start > 0 ? "…" : ""];
    for (let from = start, to = start; from < end; from = to) {
      while (to < end && isMatch[to] === isMatch[from]) to += 1;
      const piece = letters.slice(from, to).join("");
      pieces.push(isMatch[from] ? make("mark", "", piece) : piece);
    }
    return [...pieces, end < letters.length ? "…" : ""];
  };

  /**
   * @param {Section[]} sections
   * @param {string[]} terms
   */
  const find = (sections, terms) => {
    /** @param {Section} section */
    const score = ({ folded, foldedTitle }) => {
      let sum = folded.includes(terms.join(" ")) ? 5 : 0;
      for (const term of terms) sum += (foldedTitle.includes(term) ? 20 : 0) + folded.split(term, 10).length;
      return sum;
    };
    const found = sections.filter(({ folded }) => terms.every((term) => folded.includes(term)));
    const scored = found.map((section) => ({ section, score: score(section) }));
    return scored.toSorted((a, b) => b.score - a.score).map(({ section }) => section);
  };

  if (dialog instanceof HTMLDialogElement && input && results && summary) {
    const search = async () => {
      index ??= loadIndex();
      const sections = await index.catch(() => (index = undefined));
      const terms = fold(input.value).split(/\s+/).filter(Boolean);
      const found = sections && terms.length > 0 ? find(sections, terms) : [];
      const items = found.slice(0, MOST_RESULTS).map(({ address, id, title, text }) => {
        const link = make("a", "", make("strong", "", ...excerpt(title, terms, 200)));
        link.append(make("span", "", ...excerpt(text, terms, 170)));
        link.href = page.root + address + page.query + (id ? `#${encodeURIComponent(id)}` : "");
        return make("li", "", link);
      });
      results.replaceChildren(...items);
      const count = found.length.toLocaleString(document.documentElement.lang);
      if (!sections) summary.textContent = page.words.noIndex;
      else if (terms.length === 0) summary.textContent = "";
      else summary.textContent = found.length > 0 ? `${page.words.results} ${count}` : page.words.noResults;
    };
    const open = () => {
      dialog.showModal();
      input.select();
      search();
    };

    input.addEventListener("input", search);
    part("open-search")?.addEventListener("click", open);
    addEventListener("keydown", (event) => {
      const isAsked = event.key === "/" || (event.key === "k" && (event.ctrlKey || event.metaKey));
      if (!isAsked || dialog.open) return;
      event.preventDefault();
      open();
    });
    dialog.addEventListener("click", ({ target }) => {
      if (target === dialog || (target instanceof Element && target.closest("a, button"))) dialog.close();
    });
    dialog.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      const stops = [input, ...all("a", results)];
      const at = stops.findIndex((stop) => stop === document.activeElement);
      if (event.key === "ArrowDown") stops[at + 1]?.focus();
      else if (event.key === "ArrowUp") stops[at - 1]?.focus();
      else if (event.key === "Enter" && at === 0) stops[1]?.click();
      else if (event.key === "Escape") dialog.close();
      else return;
      event.preventDefault();
    });
  }
}
