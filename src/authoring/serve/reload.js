// Reloads the page when the course has changed; the browser keeps the scroll position.
// It asks again and again, because a connection held open by each tab would use up the six that a browser allows.
"use strict";
{
  const shown = document.currentScript.dataset.version;
  const ask = async () => {
    const latest = await fetch("/_deney/version").then((reply) => reply.text()).catch(() => null);
    document.documentElement.classList.toggle("stopped", latest === null);
    if (latest !== null && latest !== shown) {
      location.reload();
    } else {
      setTimeout(ask, document.hidden || latest === null ? 1000 : 100);
    }
  };
  ask();
}
