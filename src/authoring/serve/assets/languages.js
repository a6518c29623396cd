// The two languages of side by side, and starting a new one.
"use strict";
{
  const dialog = part("new-language");
  withEachTools(() => {
    for (const menu of all('[data-part="bar"] select')) {
      menu.addEventListener("change", () => location.assign(/** @type {HTMLSelectElement} */ (menu).value));
    }
    part("update-catalog")?.addEventListener("click", () => {
      const failed = (/** @type {Error} */ error) => part("bar-alert")?.replaceChildren(error.message);
      askServer("translate", { language: document.documentElement.lang }).catch(failed);
    });
  });

  if (dialog instanceof HTMLDialogElement) {
    const [code] = dialog.getElementsByTagName("input");
    const [via] = dialog.getElementsByTagName("select");
    const [name, alert, start, cancel] = all("output, [role=alert], button", dialog);
    document.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.part === "open-new-language") dialog.showModal();
    });
    cancel.addEventListener("click", () => dialog.close());
    const typedTag = () => code.value.trim().replaceAll("_", "-");
    code.addEventListener("input", () => {
      try {
        const names = new Intl.DisplayNames([typedTag(), "en"], { type: "language", fallback: "none" });
        name.textContent = names.of(typedTag()) ?? "";
      } catch {
        // It is no language's code yet.
        name.textContent = "";
      }
    });

    /**
     * The page is there when the build that reads the new catalog has ended.
     * @param {string} address
     */
    const goWhenBuilt = async (address, triesLeft = 300) => {
      const reply = await fetch(address, { method: "HEAD" }).catch(() => null);
      if (reply?.ok || triesLeft === 0) location.assign(`${address}?compare#deney-gap`);
      else setTimeout(goWhenBuilt, 200, address, triesLeft - 1);
    };

    dialog.addEventListener("submit", async (event) => {
      event.preventDefault();
      if ([...via.options].some((known) => known.value.toLowerCase() === typedTag().toLowerCase())) {
        return alert.replaceChildren(preview.words.language_exists);
      }
      const { follow } = newVersion;
      newVersion.follow = async () => true;
      start.toggleAttribute("disabled", true);
      try {
        const other = via.value === dialog.dataset.writtenIn ? null : via.value;
        const { tag } = await askServer("translate", { language: code.value, via: other });
        goWhenBuilt(location.pathname.replace(/^\/[^/]+/, `/${tag}`));
      } catch (error) {
        newVersion.follow = follow;
        start.toggleAttribute("disabled", false);
        alert.textContent = /** @type {Error} */ (error).message;
      }
    });
  }
}
