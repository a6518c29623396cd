// Shows the values of a chart's point on hover, on touch, and with the arrow keys.
"use strict";

/** @typedef {{x: string, y: string, series: string[], points: [series: number, x: string, y: string][]}} ChartValues */
{
  /** A pointer further than this from every point, in pixels, means none. */
  const REACH = 48;

  /** @param {HTMLElement} chart */
  const prepare = (chart) => {
    /** @type {ChartValues} */
    const values = JSON.parse(chart.dataset.values ?? "{}");
    const [dot, tip] = [make("span", "chart-dot"), make("span", "chart-tip")];
    tip.role = "status";
    chart.append(dot, tip);
    chart.role = "group";
    chart.ariaLabel = chart.firstElementChild?.ariaLabel ?? "";
    chart.tabIndex = 0;
    let current = -1;

    /** Each point's box within the chart, in the drawing that is shown. A line's point has a box of no size. */
    const boxes = () => {
      const drawing = [...chart.querySelectorAll("svg")].find((svg) => svg.getBoundingClientRect().width > 0);
      if (!drawing) return [];
      const [outer, inner] = [chart.getBoundingClientRect(), drawing.getBoundingClientRect()];
      const scale = inner.width / drawing.viewBox.baseVal.width;
      return (drawing.dataset.points ?? "").split(" ").map((point) => {
        const [x, y, footX = x, footY = y] = point.split(",").map((number) => Number(number) * scale);
        const [left, top] = [inner.left - outer.left, inner.top - outer.top];
        return { x: left + x, y: top + y, footX: left + footX, footY: top + footY };
      });
    };

    /** @param {number} index */
    const show = (index) => {
      current = index;
      const box = boxes()[index];
      chart.classList.toggle("pointed", box !== undefined);
      if (!box) return tip.replaceChildren();
      const [series, x, y] = values.points[index];
      const name = values.series.length > 1 ? values.series[series] : values.y;
      const figure = make("b", "", y);
      figure.dir = "ltr";
      tip.replaceChildren(make("span", "", `${values.x}: ${x}`), " ", make("span", "", `${name}: `, figure));
      Object.assign(dot.style, { left: `${box.x}px`, top: `${box.y}px` });
      const left = Math.max(0, Math.min(box.x - tip.offsetWidth / 2, chart.clientWidth - tip.offsetWidth));
      const above = box.y - tip.offsetHeight - 12;
      Object.assign(tip.style, { left: `${left}px`, top: `${above < 0 ? box.y + 12 : above}px` });
    };

    /** @param {PointerEvent} event */
    const showNearest = (event) => {
      const { left, top } = chart.getBoundingClientRect();
      /** @type {(at: number, one: number, other: number) => number} */
      const outside = (at, one, other) => Math.max(Math.min(one, other) - at, at - Math.max(one, other), 0);
      const distances = boxes().map(({ x, y, footX, footY }) =>
        Math.hypot(outside(event.clientX - left, x, footX), outside(event.clientY - top, y, footY)),
      );
      const least = Math.min(...distances);
      const nearest = least <= REACH ? distances.indexOf(least) : -1;
      if (nearest !== current) show(nearest);
    };

    chart.addEventListener("pointermove", showNearest);
    chart.addEventListener("pointerdown", showNearest);
    chart.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && show(-1));
    chart.addEventListener("focus", () => chart.matches(":focus-visible") && show(Math.max(current, 0)));
    chart.addEventListener("blur", () => show(-1));
    chart.addEventListener("keydown", (event) => {
      const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      if (event.key === "Escape") show(-1);
      if (step === undefined || event.altKey) return;
      show((current + step + values.points.length) % values.points.length);
      event.preventDefault();
    });
  };

  withEachText(() => all(".chart[data-values]:not([role], a *)").forEach(prepare));
}
