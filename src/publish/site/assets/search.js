// Searches the course in the page's language. It looks for parts of words, so it needs no spaces and no dictionary.
"use strict";

/**
 * @typedef {[address: string, title: string, sections: [id: string, title: string, text: string][]]} Indexed
 * @typedef {{address: string, id: string, title: string, text: string, foldedTitle: string, folded: string}} Section
 * @typedef {{sections: Section[], vocabulary: Set<string>}} Index
 * @typedef {string[]} Term A word of the query, then its stem, which starts with a space so that it matches only the start of
 * a word. With no stem, the word comes twice.
 */
{
  const RESULTS_AT_ONCE = 50;
  /** In a result's address: the words to mark. No control can have this name. */
  const FIND = "deney-find";
  const dialog = part("search");
  const input = dialog?.querySelector("input");
  const [results, summary] = ["results", "found"].map(part);

  /**
   * Ignores case, accents, vowel points and punctuation, and takes Turkish `ı` and `İ` for `i`, as any keyboard can type that.
   * @param {string} text
   */
  const fold = (text) =>
    text
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670]|\u0640|\p{Cf}|\p{P}/gu, "")
      .replace(/\s/g, " ")
      .replaceAll("ı", "i")
      .replaceAll("ß", "ss")
      .replaceAll("ς", "σ");

  /** @type {Promise<Index> | undefined} */
  let index;
  const loadIndex = async () => {
    const lessons = /** @type {Indexed[]} */ (await load(page.index));
    const sections = lessons.flatMap(([address, lesson, parts]) =>
      parts.map(([id, heading, text]) => {
        const title = heading && heading !== lesson ? `${lesson} › ${heading}` : lesson;
        return { address, id, title, text, foldedTitle: fold(` ${heading || lesson}`), folded: fold(` ${title} ${text}`) };
      }),
    );
    return { sections, vocabulary: new Set(sections.flatMap(({ folded }) => folded.split(/\s+/))) };
  };

  /**
   * The shortest good part of a word's start that the course uses as a word of its own: `önbellek`, for `önbellekler`.
   * @param {string} word
   * @param {Set<string>} vocabulary
   */
  const stemOf = (word, vocabulary) => {
    if (/\d/.test(word)) return undefined;
    const softens = document.documentElement.lang.startsWith("tr");
    for (let length = Math.max(4, Math.ceil(word.length * 0.4)); length < word.length; length += 1) {
      const start = word.slice(0, length);
      // Before a vowel, a Turkish word's last `k` becomes `ğ`.
      const stem = [start, softens ? start.replace(/g$/, "k") : start].find((form) => vocabulary.has(form));
      if (stem) return ` ${stem}`;
    }
    return undefined;
  };

  /**
   * Punctuation parts words, except within a number and before a suffix.
   * @param {string} query
   * @param {Set<string>} vocabulary
   * @returns {Term[]}
   */
  const termsOf = (query, vocabulary) => {
    const joined = query.replace(/(?<=\d)\p{P}(?=\d)|['’]/gu, "");
    const typed = joined.split(/[\s\p{P}]+/u).flatMap((word) => fold(word).split(/\s+/)).filter(Boolean);
    return typed.map((word) => [word, stemOf(word, vocabulary) ?? word]);
  };

  /**
   * For each letter of a text, whether it is part of one of these folded words.
   * @param {string[]} letters
   * @param {string[]} forms
   */
  const matches = (letters, forms) => {
    // Folding changes lengths, so each folded letter remembers where it came from.
    const foldedLetters = letters.map(fold);
    const sources = [0, ...foldedLetters.flatMap((letter, at) => Array.from({ length: letter.length }, () => at))];
    const folded = ` ${foldedLetters.join("")}`;
    const isMatch = letters.map(() => false);
    for (const form of forms) {
      for (let at = folded.indexOf(form); at >= 0; at = folded.indexOf(form, at + form.length)) {
        let end = sources[at + form.length - 1] + 1;
        while (/\p{M}/u.test(letters[end] ?? "")) end += 1;
        isMatch.fill(true, sources[form.startsWith(" ") ? at + 1 : at], end);
      }
    }
    return isMatch;
  };

  /**
   * The text from a little before the first match, with the matches marked.
   * @param {string} text
   * @param {string[]} forms
   * @param {number} length
   */
  const excerpt = (text, forms, length) => {
    const letters = [...text];
    const isMatch = matches(letters, forms);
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
   * @param {Term[]} terms
   */
  const find = (sections, terms) => {
    /** @param {Section} section */
    const score = ({ folded, foldedTitle }) => {
      let sum = folded.includes(terms.map(([word]) => word).join(" ")) ? 50 : 0;
      for (const [word, stem] of terms) {
        sum += (foldedTitle.includes(word) ? 20 : foldedTitle.includes(stem) ? 10 : 0) + folded.split(stem, 10).length;
        if (folded.includes(word)) sum += 15;
      }
      return sum;
    };
    const found = sections.filter(({ folded }) => terms.every((term) => term.some((form) => folded.includes(form))));
    const scored = found.map((section) => ({ section, score: score(section) }));
    return scored.toSorted((a, b) => b.score - a.score).map(({ section }) => section);
  };

  /**
   * @param {Section} section
   * @param {string[]} forms
   */
  const result = ({ address, id, title, text }, forms) => {
    const link = make("a", "", make("strong", "", ...excerpt(title, forms, 200)), make("span", "", ...excerpt(text, forms, 170)));
    // Another lesson has controls of its own.
    const query = new URLSearchParams(address === page.path ? location.search : page.query);
    query.set(FIND, forms.join(","));
    link.href = `${page.root}${address}?${query}${id ? `#${encodeURIComponent(id)}` : ""}`;
    return make("li", "", link);
  };

  /**
   * The paragraphs, rows and listings from a heading to the next one.
   * @param {HTMLElement | null} heading
   */
  const passagesUnder = (heading) => {
    const passages = all(":is(h1, h2, h3, h4, h5, h6, p, li, dt, dd, tr, pre, summary):not(.rows *)", part("text") ?? document);
    const rest = passages.slice(heading ? Math.max(0, passages.indexOf(heading)) : 0);
    const end = rest.findIndex((passage, at) => at > 0 && passage.matches("h1, h2, h3, h4, h5, h6"));
    return end < 0 ? rest : rest.slice(0, end);
  };

  /**
   * @param {HTMLElement} passage
   * @param {string[]} forms
   */
  const markWords = (passage, forms) => {
    const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
    for (const node of nodes.filter((text) => !text.parentElement?.closest("mark, svg, math, button"))) {
      const pieces = excerpt(node.data, forms, Infinity);
      if (pieces.some((piece) => typeof piece !== "string")) node.replaceWith(...pieces);
    }
  };

  /** On arriving from a result: marks its words, and goes to the passage that has the most of them. */
  const showPassage = async () => {
    const address = new URL(location.href);
    const forms = address.searchParams.get(FIND)?.split(",").filter((form) => form.trim());
    if (!forms) return;
    address.searchParams.delete(FIND);
    history.replaceState(null, "", address);
    // The browser goes to the heading by itself until the page has loaded.
    await Promise.all([settled.text, new Promise((resolve) => addEventListener("load", resolve))]);
    const passages = passagesUnder(document.getElementById(decodeURIComponent(address.hash.slice(1))));
    const scores = passages.map((passage) => forms.filter((form) => fold(` ${passage.textContent}`).includes(form)).length);
    const best = passages[scores.indexOf(Math.max(1, ...scores))];
    for (const passage of passages) markWords(passage, forms);
    const mark = best?.querySelector("mark");
    for (let around = mark?.parentElement; around; around = around.parentElement) {
      if (around instanceof HTMLDetailsElement) around.open = true;
      around.classList.remove("folded");
    }
    mark?.scrollIntoView({ block: "center" });
  };
  showPassage();

  if (dialog instanceof HTMLDialogElement && input && results && summary) {
    const more = make("button", "more-results", page.words.moreResults);
    more.hidden = true;
    results.after(more);
    /** @type {{sections: Section[], forms: string[]}} */
    let found = { sections: [], forms: [] };

    const listMore = () => {
      const next = found.sections.slice(results.children.length, results.children.length + RESULTS_AT_ONCE);
      results.append(...next.map((section) => result(section, found.forms)));
      const [listed, total] = [results.children.length, found.sections.length];
      more.hidden = listed === total;
      summary.textContent = `${page.words.results} ${listed < total ? `${count(listed)} / ` : ""}${count(total)}`;
    };
    more.addEventListener("click", () => {
      const first = results.children.length;
      listMore();
      all("a", results)[first]?.focus();
    });

    const search = async () => {
      index ??= loadIndex();
      const loaded = await index.catch(() => (index = undefined));
      const terms = loaded ? termsOf(input.value, loaded.vocabulary) : [];
      found = { sections: loaded && terms.length > 0 ? find(loaded.sections, terms) : [], forms: [...new Set(terms.flat())] };
      results.replaceChildren();
      listMore();
      if (!loaded) summary.textContent = page.words.noIndex;
      else if (found.sections.length === 0) summary.textContent = terms.length > 0 ? page.words.noResults : "";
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
      if (target === dialog || (target instanceof Element && target.closest("a, .tool"))) dialog.close();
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
