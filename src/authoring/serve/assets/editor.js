// Translating in the page: opens a text, shows what the server makes of it as it is typed, and saves it.
"use strict";

/**
 * @typedef {{text: string, is_code: boolean}[]} Sentence
 * @typedef {{isError: boolean, text: Sentence, hint: Sentence | null}} Finding
 * @typedef {{translation: Piece[], version: string}} StoredEntry
 * @typedef {object} EntryDetails
 * @property {Piece[]} source
 * @property {{tag: string, direction: string}} sourceLanguage
 * @property {boolean} isFuzzy
 * @property {[Piece[], Piece[]] | null} change
 * @property {string[]} remarks
 * @property {NamedNumber[]} numbers
 * @property {Categories} categories
 */
if (part("editor")) {
  const own = (/** @type {string} */ name) => /** @type {HTMLElement} */ (part(name));
  const [editor, alert, findings, result, conflict] = ["editor", "editor-alert", "findings", "result", "conflict"].map(own);
  const field = new TranslationField(own("field"), own("palette"));
  const forms = new FormsDialog(/** @type {HTMLFormElement} */ (part("forms")), field);
  const { language, left } = editor.dataset;
  /** Has the id of the text that is open in this tab, so that a reload opens it again. */
  const OPEN = `deney-open:${language}:${preview.lesson}`;
  /** A private character, which ends what was typed in a text that is tried. */
  const END = "\ue000";

  /**
   * `place` tells equal texts apart, and `replaces` is the version of the entry that the field's text was typed over.
   * @type {{id: string, place: number, stored: StoredEntry, replaces: string} | null}
   */
  let current = null;
  /** What was saved elsewhere meanwhile. @type {StoredEntry | null} */
  let theirs = null;
  let [isBusy, isComposing, timer, lastOpening] = [false, false, 0, 0];

  /** @type {(action: string, id: string, more?: object) => Promise<any>} */
  const ask = (action, id, more) => askServer(action, { language, left, lesson: preview.lesson, id, ...more });
  const currentText = () => (current ? (pageTexts.all(current.id).at(current.place) ?? null) : null);

  /**
   * @param {HTMLElement} text
   * @param {Element} [near] What the editor is to stand under, if not the text.
   */
  const open = async (text, near = text) => {
    const [id, opening] = [text.dataset.text ?? "", (lastOpening += 1)];
    const [place, row] = [pageTexts.all(id).indexOf(text), near.closest(".pair")?.parentElement];
    sessionStorage.setItem(OPEN, id);
    /** @type {(EntryDetails & StoredEntry) | undefined} */
    const entry = await ask("open", id).catch((error) => (current ? alert : own("bar-alert")).replaceChildren(error.message));
    if (!entry || opening !== lastOpening) return;

    const draft = drafts.get(id);
    current = { id, place, stored: entry, replaces: draft?.replaces ?? entry.version };
    newVersion.follow = () => pageTexts.renew(editor, id);
    row?.append(editor);
    editor.hidden = false;
    showDetails(entry);
    field.show(draft?.pieces ?? entry.translation);
    showConflict(current.replaces === entry.version || typedText(entry.translation) === field.text ? null : entry);
    markTexts();
    currentText()?.closest("details")?.toggleAttribute("open", true);
    field.focus();
    if (near === text) currentText()?.scrollIntoView({ block: "nearest" });
    editor.scrollIntoView({ block: "nearest" });
    // The result makes the editor taller.
    check().then(() => opening === lastOpening && editor.scrollIntoView({ block: "nearest" }));
  };

  /** @param {EntryDetails} entry */
  const showDetails = ({ source, sourceLanguage, isFuzzy, change, remarks, numbers, categories }) => {
    Object.assign(own("source"), { lang: sourceLanguage.tag, dir: sourceLanguage.direction });
    own("source").replaceChildren(...source.map(chipOrText));
    own("change").hidden = !change;
    own("change").lastElementChild?.replaceChildren(change ? differences(...change) : "");
    own("remarks").replaceChildren(...remarks.map((remark) => Object.assign(make("li", "", remark), { dir: "auto" })));
    own("save").textContent = isFuzzy ? preview.words.approve : preview.words.save;
    own("add-forms").hidden = numbers.length === 0;
    field.offer(source, numbers.map((number) => number.chip));
    forms.offer(numbers, categories);
    for (const message of [alert, findings, own("bar-alert")]) message.replaceChildren();
    result.hidden = true;
  };

  const markTexts = () => {
    for (const text of all(".editing")) text.classList.remove("editing");
    currentText()?.classList.add("editing");
    pageTexts.label();
  };

  const close = () => {
    const text = currentText();
    [current, newVersion.follow, editor.hidden] = [null, null, true];
    lastOpening += 1;
    sessionStorage.removeItem(OPEN);
    markTexts();
    all(`[data-edits="${text?.dataset.text}"]`).at(0)?.focus({ preventScroll: true });
  };

  /** After this lesson's last gap comes the next lesson that has one, and at last those that were skipped here. */
  const goOn = async () => {
    const nextLesson = part("next-gap")?.dataset.nextLesson;
    const skipped = pageTexts.all().find((text) => pageTexts.isGap(text) && text.dataset.text !== current?.id);
    const gap = pageTexts.nextGap(currentText()) ?? (nextLesson && current ? undefined : skipped);
    if (gap) return open(gap);
    close();
    if (nextLesson) location.assign(nextLesson);
  };

  /** @param {Sentence} sentence */
  const withCode = (sentence) => sentence.map(({ text, is_code }) => (is_code ? make("code", "", text) : text));

  /** @param {Finding[]} messages */
  const showFindings = (messages) => {
    const item = (/** @type {Finding} */ { isError, text, hint }) => {
      const element = make("li", isError ? "error" : "warning", ...withCode(text), make("small", "", ...withCode(hint ?? [])));
      return Object.assign(element, { lang: "en" });
    };
    // The server names a lacking tag as it is typed, and a translator knows it as a chip.
    const lacking = field.lacking.map(([first]) => chipOrText(first));
    const needs = make("li", "warning", `${preview.words.still_needed} `, ...lacking);
    const warnings = messages.filter(({ isError }) => !isError);
    findings.replaceChildren(...(lacking.length > 0 && field.text ? [needs, ...warnings.map(item)] : messages.map(item)));
  };

  /** @param {string | null} html */
  const showResult = (html) => {
    const block = new DOMParser().parseFromString(html ?? "", "text/html").querySelector("[data-result]");
    for (const tool of block ? all("button, .anchor, ul, ol", block) : []) tool.remove();
    for (const element of block ? all("*", block) : []) {
      for (const name of ["id", "href", "data-origin", "data-claim"]) element.removeAttribute(name);
    }
    if (block) cutAtEnd(block);
    result.lastElementChild?.replaceChildren(...(block?.childNodes ?? [shownText(field.pieces)]));
  };

  /** @param {Element} block */
  const cutAtEnd = (block) => {
    const last = [...block.childNodes].find((node) => node.textContent?.includes(END));
    if (!last) return;
    while (last.nextSibling) last.nextSibling.remove();
    last.textContent = last.textContent?.split(END)[0] ?? "";
  };

  /** A text that lacks a tag can't be written out, so an unfinished one is tried with those tags after its end. */
  const completed = () => {
    const lacking = field.lacking.map((group) => group.map((chip) => chip.tag).join("…"));
    return lacking.length > 0 ? `${field.text} ${END} ${lacking.join(" ")}` : field.text;
  };

  const check = async () => {
    const [asked, text] = [current, field.text];
    if (!asked) return;
    const reply = text === "" ? { messages: [], shown: {} } : await ask("try", asked.id, { text: completed() }).catch(() => null);
    if (!reply || asked !== current || text !== field.text) return;
    if (!isComposing) field.showPrinted(reply.shown);
    showFindings(reply.messages);
    showResult(reply.result);
    result.hidden = text === "";
  };

  const keepDraft = () => {
    if (!current) return;
    if (field.text === typedText(current.stored.translation)) drafts.remove(current.id);
    else drafts.set(current.id, field.pieces, current.replaces);
  };

  /** @param {StoredEntry | null} entry */
  const showConflict = (entry) => {
    theirs = entry;
    conflict.hidden = !entry;
    conflict.querySelector("p")?.replaceChildren(...(entry?.translation ?? []).map(chipOrText));
    shadeClaims();
  };

  const save = async () => {
    if (!current || isBusy) return;
    const [{ id, replaces, stored }, text, opening] = [current, field.text, lastOpening];
    isBusy = true;
    alert.replaceChildren();
    try {
      if (text === "" && stored.translation.length === 0) return await goOn();
      const reply = await ask("save", id, { text, replaces });
      if (reply.saved) {
        if (typedText(drafts.get(id)?.pieces ?? []).trim() === text) drafts.remove(id);
        if (text !== "") pageTexts.saved.add(id);
      }
      if (!current || opening !== lastOpening) return;
      showConflict(reply.conflict ?? null);
      if (reply.messages) showFindings(reply.messages);
      if (!reply.saved) return alert.replaceChildren(preview.words.not_saved);
      current = { ...current, replaces: reply.saved, stored: { translation: [{ text }], version: reply.saved } };
      // What was typed while the save was on its way stays open, as a draft.
      if (field.text === text) await goOn();
      else keepDraft();
    } catch (error) {
      alert.textContent = `${/** @type {Error} */ (error).message}\n${preview.words.not_saved}`;
    } finally {
      isBusy = false;
      if (alert.textContent) alert.scrollIntoView({ block: "nearest" });
    }
  };

  /** @param {boolean} keepsMine */
  const settle = (keepsMine) => {
    if (!current || !theirs) return;
    current = { ...current, stored: theirs, replaces: theirs.version };
    if (!keepsMine) field.show(theirs.translation);
    showConflict(null);
    alert.replaceChildren();
    keepDraft();
    field.focus();
    if (keepsMine) save();
    else check();
  };

  field.element.addEventListener("input", () => {
    keepDraft();
    clearTimeout(timer);
    timer = setTimeout(check, 150);
  });
  field.element.addEventListener("compositionstart", () => (isComposing = true));
  field.element.addEventListener("compositionend", () => (isComposing = false));
  editor.addEventListener("keydown", (event) => {
    // The page's own keys, such as `/` and the arrows, are for typing here.
    event.stopPropagation();
    // An input method has its own use for Enter and Escape. Safari tells of it only by this key code.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Escape") {
      if (forms.form.hidden) close();
      else forms.close();
    } else if (event.key === "Enter" && !event.shiftKey && event.target === field.element) {
      event.preventDefault();
      save();
    }
  });
  // Another tab may have the same text open, and have put its own draft in this one's place.
  addEventListener("pagehide", () => current && field.text !== typedText(current.stored.translation) && keepDraft());

  own("save").addEventListener("click", save);
  own("skip").addEventListener("click", goOn);
  own("close-editor").addEventListener("click", close);
  own("add-forms").addEventListener("click", () => forms.open(null, null));
  own("keep-mine").addEventListener("click", () => settle(true));
  own("keep-theirs").addEventListener("click", () => settle(false));
  part("text")?.addEventListener("click", ({ target }) => {
    const text = target instanceof Element && !editor.contains(target) ? pageTexts.at(target) : null;
    const isSelecting = getSelection()?.isCollapsed === false && !editor.contains(getSelection()?.anchorNode ?? null);
    if (!(text instanceof HTMLElement && target instanceof Element) || (isSelecting && !target.closest(".edit"))) return;
    open(text, text.contains(target) ? text : target);
  });
  withEachTools(() => {
    part("next-gap")?.addEventListener("click", goOn);
    markTexts();
  });

  pageTexts.showOrphans();
  let [first] = pageTexts.all(sessionStorage.getItem(OPEN) ?? "none");
  if (location.hash === "#deney-gap") {
    history.replaceState(null, "", location.pathname + location.search);
    first = pageTexts.all().find((text) => pageTexts.isGap(text)) ?? first;
  }
  if (first) open(first);
}
