// Writes a `plural`, `count`, `ordinal`, `words` or `bare` tag from a few plain questions.
"use strict";

/**
 * @typedef {{argument: string, chip: Chip}} NamedNumber
 * @typedef {Record<"plural" | "ordinal", [name: string, examples: string][]>} Categories
 */
class FormsDialog {
  /** @type {NamedNumber[]} */
  #numbers = [];
  /** @type {Categories} */
  #categories = { plural: [], ordinal: [] };
  /** What has been typed for each category. @type {Record<string, string>} */
  #words = {};
  /** @type {HTMLElement | null} */
  #replaced = null;

  /**
   * @param {HTMLFormElement} form
   * @param {TranslationField} field
   */
  constructor(form, field) {
    this.form = form;
    this.field = field;
    const [number, helper] = form.getElementsByTagName("select");
    this.number = number;
    this.helper = helper;
    field.editForms = (chip, replaced) => this.open(chip, replaced);
    this.helper.addEventListener("change", () => this.#ask());
    form.addEventListener("reset", () => this.close());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const chip = this.#chip();
      form.hidden = true;
      field.insert([chip], this.#replaced);
    });
  }

  /**
   * @param {NamedNumber[]} numbers
   * @param {Categories} categories
   */
  offer(numbers, categories) {
    [this.#numbers, this.#categories] = [numbers, categories];
    this.form.hidden = true;
  }

  /**
   * @param {Chip | null} chip The one to start from.
   * @param {HTMLElement | null} replaced
   */
  open(chip, replaced) {
    const forms = chip?.forms;
    // A word may follow a number that the text doesn't print.
    if (chip && forms && !this.#numbers.some(({ argument }) => argument === forms.argument)) {
      this.#numbers.push({ argument: forms.argument, chip: { ...chip, shown: forms.argument } });
    }
    const option = (/** @type {NamedNumber} */ { argument, chip: { shown, label, detail } }) =>
      new Option([shown, label, detail].filter(Boolean).join(" · "), argument);
    this.number.replaceChildren(...this.#numbers.map(option));
    // A new word is most likely for the number that was inserted last.
    const last = this.field.pieces.findLast((piece) => "key" in piece && piece.kind === "value" && piece.key);
    const likely = this.#numbers.find((number) => last && "key" in last && number.chip.key === last.key);
    this.number.value = forms?.argument ?? (likely ?? this.#numbers[0]).argument;
    this.helper.value = forms?.helper ?? "plural";
    [this.#words, this.#replaced] = [{ ...forms?.words }, replaced];
    this.form.hidden = false;
    this.#ask();
    this.form.querySelector("input")?.focus();
    this.form.querySelector("input")?.select();
  }

  close() {
    this.form.hidden = true;
    this.field.focus();
  }

  /** Shows a box for each form that the language has, and for any other that the chip has. */
  #ask() {
    const hasForms = !["words", "bare"].includes(this.helper.value);
    const categories = new Map(this.#categories[this.helper.value === "ordinal" ? "ordinal" : "plural"]);
    for (const name of this.#replaced ? Object.keys(this.#words) : []) categories.set(name, categories.get(name) ?? "");
    const box = (/** @type {[string, string]} */ [name, examples]) => {
      const input = Object.assign(make("input", ""), { name, value: this.#words[name] ?? "", required: name === "other" });
      Object.assign(input, { lang: this.field.element.lang, dir: this.field.element.dir, autocomplete: "off" });
      input.addEventListener("input", () => (this.#words[name] = input.value));
      return make("label", "", preview.words.for_numbers.replace("#", examples ? `${examples} …` : name), input);
    };
    part("categories")?.replaceChildren(...(hasForms ? [...categories].map(box) : []));
  }

  /** @returns {Chip} */
  #chip() {
    const { argument, chip } = this.#numbers[this.number.selectedIndex];
    const helper = this.helper.value;
    const given = [...this.form.querySelectorAll("input")].filter((input) => input.value !== "");
    const options = given.map((input) => ` ${input.name}=${JSON.stringify(input.value)}`);
    const words = Object.fromEntries(given.map((input) => [input.name, input.value]));
    return {
      ...chip,
      tag: `{{${helper} ${argument}${options.join("")}}}`,
      key: ["plural", "ordinal"].includes(helper) ? null : chip.key,
      forms: given.length > 0 ? { helper, argument, words } : null,
    };
  }
}
