// Runs before the page is drawn, so that a chosen theme doesn't flash.
"use strict";
document.documentElement.classList.add("scripted");
try {
  document.documentElement.dataset.theme = localStorage.getItem("deney-theme") ?? "";
} catch {
  // Storage is refused, so the system's theme holds.
}
