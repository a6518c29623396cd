// Shows the lesson at another setting. Every setting was measured when the site was made, and is a file of its own.
"use strict";

/**
 * @typedef {{name: string, label: string, declared: number, choices: [address: string, text: string][]}} Control
 * @typedef {object} Variant
 * @property {(string | number)[]} [blocks] HTML, or the number of a block that is as declared. None if it failed.
 * @property {Origins} origins
 * @property {number} changed
 * @property {number} falseSentences
 */
{
  const panel = part("controls");
  const [text, origins, status, reset] = ["text", "origins", "status", "reset"].map(part);
  if (panel && text && origins && status && reset) {
    const { words } = page;
    /** @type {{folder: string, controls: Control[]}} */
    const { folder, controls } = JSON.parse(part("explore")?.textContent ?? "{}");
    const sliders = /** @type {HTMLInputElement[]} */ (all("input", panel));
    const outputs = all("output", panel);
    const declaredBlocks = [...text.children];
    const declaredChoices = controls.map((control) => control.declared);

    /** @param {number[]} choices */
    const numberOf = (choices) => choices.reduce((sum, choice, at) => sum * controls[at].choices.length + choice, 0);
    /** @type {Variant} */
    const declared = {
      blocks: declaredBlocks.map((_, index) => index),
      origins: JSON.parse(origins.textContent ?? "{}"),
      changed: 0,
      falseSentences: 0,
    };
    const variants = new Map([[numberOf(declaredChoices), Promise.resolve(declared)]]);
    let shownBlocks = declared.blocks ?? [];
    let shownChoices = declaredChoices;
    let wanted = 0;
    /** After this many milliseconds, a load says that it is under way. */
    const SLOW = 300;

    // A phone has little room, so there the controls fold behind the setting that they are at.
    const folded = make("span", "");
    const toggle = make("button", "toggle", make("b", "", words.controls), " ", folded);
    toggle.ariaExpanded = "false";
    toggle.addEventListener("click", () => (toggle.ariaExpanded = String(panel.classList.toggle("unfolded"))));
    panel.prepend(toggle);
    const printed = make("p", "printed-setting");
    text.before(printed);

    /** @param {number[]} choices */
    const inWords = (choices) => controls.map((control, at) => `${control.label}: ${control.choices[choices[at]][1]}`).join(" · ");

    /** @param {number} number */
    const fetchVariant = (number) => {
      const variant = variants.get(number) ?? /** @type {Promise<Variant>} */ (load(`${folder}${number}.js`));
      variants.set(number, variant);
      return variant.catch(() => {
        variants.delete(number);
        return undefined;
      });
    };

    /** @param {string | number} block */
    const elementOf = (block) => {
      if (typeof block === "number") return declaredBlocks[block];
      const element = make("section", "");
      element.innerHTML = block;
      return element;
    };

    /**
     * Leaves alone the blocks that stay, and holds the one at the top of the window where it is.
     * @param {(string | number)[]} blocks
     */
    const showBlocks = (blocks) => {
      const old = [...text.children];
      const place = old.findIndex((block) => block.getBoundingClientRect().top >= 0);
      const placeTop = old[place]?.getBoundingClientRect().top;
      const elements = blocks.map((block, index) => (block === shownBlocks[index] ? old[index] : elementOf(block)));
      const scrolled = all(".scroller", text).map((scroller) => scroller.scrollLeft);
      const opened = all("details", text).map((details) => details.hasAttribute("open"));
      for (const element of old) if (!elements.includes(element)) element.remove();
      elements.forEach((element, index) => {
        if (text.children[index] !== element) text.insertBefore(element, text.children[index] ?? null);
      });
      all("details", text).forEach((details, index) => details.toggleAttribute("open", opened[index] ?? false));
      all(".scroller", text).forEach((scroller, index) => (scroller.scrollLeft = scrolled[index] ?? 0));
      if (scrollY > 0 && elements[place]) scrollBy(0, elements[place].getBoundingClientRect().top - placeTop);
      shownBlocks = blocks;
    };

    /** @param {number[]} choices */
    const showControls = (choices) => {
      choices.forEach((choice, at) => {
        sliders[at].valueAsNumber = choice;
        outputs[at].textContent = sliders[at].ariaValueText = controls[at].choices[choice][1];
        outputs[at].classList.toggle("moved", choice !== controls[at].declared);
      });
    };

    /** @param {number[]} choices */
    const showAddress = (choices) => {
      const address = new URL(location.href);
      controls.forEach((control, at) => {
        if (choices[at] === control.declared) address.searchParams.delete(control.name);
        else address.searchParams.set(control.name, control.choices[choices[at]][0]);
      });
      history.replaceState(null, "", address);
    };

    /** @param {number[]} choices */
    const showSetting = (choices) => {
      folded.textContent = inWords(choices);
      printed.replaceChildren(make("b", "", words.controls), " · ", inWords(choices));
    };

    /** @param {Node | string} reason Why the text is not at the setting that was asked for. */
    const sayNotShown = (reason) => {
      status.replaceChildren(make("span", "", reason), make("span", "", `${words.stillShown} ${inWords(shownChoices)}`));
      panel.classList.add("troubled");
    };

    /** @param {number[]} choices */
    const retryButton = (choices) => {
      const button = make("button", "", words.retry);
      button.addEventListener("click", () => move(choices));
      return button;
    };

    /** @param {number[]} choices */
    const move = async (choices) => {
      const number = (wanted = numberOf(choices));
      const isDeclared = number === numberOf(declaredChoices);
      showControls(choices);
      text.ariaBusy = "true";
      const slow = setTimeout(() => number === wanted && sayNotShown(words.loading), SLOW);
      const variant = await fetchVariant(number);
      clearTimeout(slow);
      if (number !== wanted) return;
      text.ariaBusy = null;
      panel.classList.toggle("moved", !isDeclared);
      // The text still shows the last setting that worked, so it is dimmed, and the address keeps that setting.
      text.classList.toggle("stale", !variant?.blocks);
      if (!variant?.blocks) {
        sayNotShown(make("span", "fails", variant ? words.noResult : words.notLoaded));
        if (!variant) status.append(retryButton(choices));
        return showAddress(shownChoices);
      }
      panel.classList.remove("troubled");
      showSetting(choices);
      shownChoices = choices;
      showBlocks(variant.blocks);
      showAddress(choices);
      origins.textContent = JSON.stringify(variant.origins);
      status.replaceChildren(isDeclared ? words.asWritten : `${words.changedNumbers} ${count(variant.changed)}`);
      const held = all(".verdict.held", text).length;
      if (variant.falseSentences > 0) status.append(stepper("fails", `${words.falseSentences} ${count(variant.falseSentences)}`));
      if (held > 0) status.append(stepper("held", `${words.heldSentences} ${count(held)}`));
      document.dispatchEvent(new Event("deney:text"));
    };

    /**
     * A button that steps through the sentences with one verdict.
     * @param {"fails" | "held"} verdict
     * @param {string} label
     */
    const stepper = (verdict, label) => {
      const button = make("button", verdict, label);
      button.addEventListener("click", () => {
        const marks = all(`.verdict.${verdict}`, text);
        const next = marks.find((mark) => mark.getBoundingClientRect().top > innerHeight / 2 + 20) ?? marks[0];
        next?.scrollIntoView({ block: "center" });
      });
      return button;
    };

    panel.addEventListener("input", () => move(sliders.map((slider) => slider.valueAsNumber)));
    reset.addEventListener("click", () => {
      sliders[0].focus();
      move(declaredChoices);
    });

    const followAddress = async () => {
      const query = new URLSearchParams(location.search);
      /** @type {string[]} */
      const refused = [];
      const choices = controls.map(({ name, label, choices: offered, declared: own }) => {
        const asked = query.get(name);
        /** @param {[string, string]} choice */
        const isAsked = ([address]) => address === asked || (Boolean(asked?.trim()) && Number(address) === Number(asked));
        if (asked !== null && !offered.some(isAsked)) refused.push(`${label}: ${asked.slice(0, 40)}`);
        return offered.some(isAsked) ? offered.findIndex(isAsked) : own;
      });
      await move(choices);
      if (refused.length === 0 || wanted !== numberOf(choices)) return;
      sayNotShown(make("span", "fails", `${words.notOffered} ${refused.join(" · ")}`));
    };
    // Each link to a heading leaves an entry in the history, which keeps the setting that it was made at.
    addEventListener("popstate", followAddress);
    showSetting(declaredChoices);
    settled.text = followAddress();
  }
}
