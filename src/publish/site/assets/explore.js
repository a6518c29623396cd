// Shows the lesson at another setting. Every setting was measured when the site was made, and is a file of its own.
"use strict";

/**
 * @typedef {{name: string, declared: number, choices: [address: string, text: string][]}} Control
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
    const move = async (choices) => {
      const number = (wanted = numberOf(choices));
      const isDeclared = number === numberOf(declaredChoices);
      showControls(choices);
      text.ariaBusy = "true";
      const variant = await fetchVariant(number);
      if (number !== wanted) return;
      text.ariaBusy = null;
      panel.classList.toggle("moved", !isDeclared);
      // The text still shows the last setting that worked, so it is dimmed, and the address keeps that setting.
      text.classList.toggle("stale", !variant?.blocks);
      if (!variant?.blocks) {
        const kept = controls.map((control, at) => `${control.name} = ${control.choices[shownChoices[at]][1]}`);
        status.replaceChildren(make("span", "fails", words.noResult), `${words.stillShown} ${kept.join(", ")}`);
        return showAddress(shownChoices);
      }
      shownChoices = choices;
      showBlocks(variant.blocks);
      showAddress(choices);
      origins.textContent = JSON.stringify(variant.origins);
      const count = (/** @type {number} */ n) => n.toLocaleString(document.documentElement.lang);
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
    const asked = new URLSearchParams(location.search);
    const askedChoices = controls.map((control) => {
      const choice = control.choices.findIndex(([address]) => address === asked.get(control.name));
      return choice < 0 ? control.declared : choice;
    });
    move(askedChoices);
  }
}
