// Joins a screen to frames that were written to files.

const NO_REPLY = "This setting's pictures have not loaded. Check your connection, and try again.";

function bringToLife(root) {
  const { folder, ...about } = JSON.parse(root.dataset.about);
  const still = root.querySelector(".lessonlib-still");

  const fetch = ({ wanted: [[, ...others]] }) =>
    new Promise((resolve) => {
      const src = `${folder}/batch-${others.join("-")}.js`;
      const script = add(document.head, "script", "", { src });
      script.onload = script.onerror = () => script.remove();
      script.deliver = (batch) => resolve([batch]);
    });

  const screen = new Screen(root, about, { fetch, looksAhead: false, noReply: NO_REPLY });
  root.prepend(screen.backdrop);
  screen.el.after(still); // page.css shows it until there is a frame
  screen.watch("300px");
}

document.querySelectorAll(".lessonlib-explorer").forEach(bringToLife);

// A keyboard can scroll a wide formula, listing or table only if it can focus it.
function letKeyboardsScroll() {
  for (const el of document.querySelectorAll("article :is(div, pre, table, mjx-container)")) {
    if (el.scrollWidth > el.clientWidth || el.scrollHeight > el.clientHeight) {
      if (/auto|scroll/.test(getComputedStyle(el).overflow)) el.tabIndex = 0;
    }
  }
}
addEventListener("resize", letKeyboardsScroll);
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  letKeyboardsScroll();
});
