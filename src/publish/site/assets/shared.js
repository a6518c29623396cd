// What the other scripts share. They find the page's parts by `data-part`, which a lesson's own HTML can't have.
"use strict";

/** @param {string} name */
function part(name) {
  return /** @type {HTMLElement | null} */ (document.querySelector(`[data-part="${name}"]`));
}

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 */
function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(name, className, ...children) {
  const element = document.createElement(name);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * Runs one of the site's data files, which answers with an event.
 * @param {string} address
 * @returns {Promise<unknown>}
 */
function load(address) {
  return new Promise((resolve, reject) => {
    const script = make("script", "");
    script.addEventListener("data", (event) => resolve(/** @type {CustomEvent} */ (event).detail));
    for (const end of ["load", "error"]) {
      script.addEventListener(end, () => {
        script.remove();
        reject(new Error(`no data in ${address}`));
      });
    }
    script.src = address;
    document.head.append(script);
  });
}

/**
 * Calls `prepare` now, and again whenever a control has changed the lesson's text.
 * @param {() => void} prepare
 */
function withEachText(prepare) {
  prepare();
  document.addEventListener("deney:text", prepare);
}

/** @type {{root: string, path: string, query: string, index: string, source: string | null, words: Record<string, string>}} */
const page = JSON.parse(part("page")?.textContent ?? "{}");

/** Resolves once the text is at the setting that the address asks for. */
const settled = { text: Promise.resolve() };

/** @param {number} number */
function count(number) {
  return number.toLocaleString(document.documentElement.lang);
}

/** @param {() => string} text */
function copyButton(text) {
  const button = make("button", "copy", page.words.copy);
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(text());
    button.textContent = page.words.copied;
    setTimeout(() => (button.textContent = page.words.copy), 1500);
  });
  return button;
}
