// The theme, the menus, the reader's place, wide tables and long code.
"use strict";
{
  const root = document.documentElement;
  const blocks = () => all('[data-part="text"] > *');
  /** Where the text starts to show, under the header. */
  const top = () => part("header")?.getBoundingClientRect().bottom ?? 0;

  part("theme")?.addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const chosen = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = chosen === system ? "" : chosen;
    try {
      localStorage.setItem("deney-theme", root.dataset.theme);
    } catch {
      // Storage is refused, so the choice lasts for this page.
    }
  });

  const menu = part("menu");
  menu?.addEventListener("click", (event) => {
    if (event.target instanceof HTMLAnchorElement && menu.matches(":popover-open")) menu.hidePopover();
  });
  const current = menu?.querySelector('[aria-current="page"]');
  if (menu && current instanceof HTMLElement) menu.scrollTop = current.offsetTop - menu.clientHeight / 3;

  // A translation has the blocks of its source, one for one, so a block's number is a place in every language.
  const PLACE = "#deney-block-";
  for (const link of all("a[data-keeps-place]")) {
    if (!(link instanceof HTMLAnchorElement)) continue;
    const keepPlace = () => {
      const index = blocks().findIndex((block) => block.getBoundingClientRect().bottom > top() + 24);
      link.hash = scrollY > 0 && index > 0 ? PLACE + index : "";
      if (part("controls") && link.hreflang) link.search = location.search;
    };
    for (const type of ["click", "pointerdown"]) link.addEventListener(type, keepPlace);
  }
  if (location.hash.startsWith(PLACE)) {
    const index = Number(location.hash.slice(PLACE.length));
    history.replaceState(null, "", location.pathname + location.search);
    blocks()[index]?.scrollIntoView();
  }

  const sectionLinks = all('[data-part="sections"] a');
  const markSection = () => {
    const headings = sectionLinks.map((link) => document.getElementById(link.dataset.section ?? ""));
    const reached = headings.findLastIndex((heading) => heading && heading.getBoundingClientRect().top < top() + 80);
    sectionLinks.forEach((link, index) => (link.ariaCurrent = index === reached ? "location" : null));
  };
  addEventListener("scroll", markSection, { passive: true });
  markSection();

  /** @param {EventTarget | null} target */
  const usesArrows = (target) => {
    if (!(target instanceof Element)) return false;
    const scrolls = target.matches("pre, .formula, .scroller, table") && target.scrollWidth > target.clientWidth + 1;
    return scrolls || target.closest("input, select, textarea, audio, video, dialog, .card, .chart, td > *") !== null;
  };
  addEventListener("keydown", (event) => {
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
    const arrows = root.dir === "rtl" ? ["ArrowRight", "ArrowLeft"] : ["ArrowLeft", "ArrowRight"];
    const neighbour = ["previous", "next"][arrows.indexOf(event.key)];
    if (neighbour && isPlain && !event.defaultPrevented && !usesArrows(event.target)) part(neighbour)?.click();
  });

  /**
   * Says whether columns of a table or of code are hidden, and pins the rows' labels as far as they leave room for numbers.
   * @param {HTMLElement} scroller
   */
  const fitTable = (scroller) => {
    const isCut = scroller.scrollWidth > scroller.clientWidth + 1;
    scroller.parentElement?.classList.toggle("cut", isCut);
    scroller.tabIndex = isCut ? 0 : -1;
    let offset = 0;
    all("thead .label", scroller).forEach((heading, column) => {
      const width = heading.getBoundingClientRect().width;
      const fits = column === 0 || offset + width < scroller.clientWidth * 0.62;
      for (const cell of all(`tr > :nth-child(${column + 1})`, scroller)) {
        cell.classList.toggle("pinned", fits);
        cell.style.insetInlineStart = fits ? `${offset}px` : "";
      }
      offset += width;
    });
    markEnd(scroller);
  };
  /** @param {HTMLElement} scroller */
  const markEnd = (scroller) => {
    const hidden = scroller.scrollWidth - scroller.clientWidth - Math.abs(scroller.scrollLeft);
    scroller.parentElement?.classList.toggle("more", hidden > 1);
  };
  const tables = new ResizeObserver((entries) => {
    for (const { target } of entries) requestAnimationFrame(() => fitTable(/** @type {HTMLElement} */ (target)));
  });

  const MOST_LINES_UNFOLDED = 40;
  /** @param {HTMLElement} code */
  const lineUnder = (code) => {
    const under = make("div", "under for-reading", make("span", "cue", page.words.moreCode));
    const lines = (code.textContent ?? "").trimEnd().split("\n").length;
    // What stands in a fold of the author's was opened in order to be read.
    if (lines > MOST_LINES_UNFOLDED && !code.closest("details")) {
      const unfold = make("button", "unfold", page.words.allLines.replace("{1}", count(lines)));
      unfold.addEventListener("click", () => code.parentElement?.classList.remove("folded"));
      under.prepend(unfold);
      code.parentElement?.classList.add("folded");
    }
    return under;
  };

  // Paper has no way to open a fold. The style sheet does this too, in the browsers that can.
  addEventListener("beforeprint", () => {
    const closed = all("article details:not([open])");
    for (const details of closed) details.toggleAttribute("open", true);
    addEventListener("afterprint", () => closed.forEach((details) => details.removeAttribute("open")), { once: true });
  });

  withEachText(() => {
    for (const code of all(".code > pre:not([data-ready])")) code.after(lineUnder(code), copyButton(() => code.textContent ?? ""));
    for (const scroller of all(":is(.table > .scroller, .code > pre):not([data-ready])")) {
      scroller.dataset.ready = "";
      scroller.addEventListener("scroll", () => markEnd(scroller), { passive: true });
      tables.observe(scroller);
    }
  });
}
