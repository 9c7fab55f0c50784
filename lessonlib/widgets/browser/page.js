// Joins a screen to frames that were written to files.

const NO_REPLY = "This setting's pictures have not loaded. Check your connection, and try again.";

async function unpack(base64) {
  const gzipped = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  return new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function bringToLife(root) {
  const { reels, ...about } = JSON.parse(root.dataset.about);
  const still = root.querySelector(".lessonlib-still");

  // Frames are numbered with the first control changing fastest.
  const numberOf = (position) =>
    position.reduceRight((number, index, axis) => number * about.controls[axis].count + index, 0);

  const fetch = ({ wanted: [position] }) =>
    new Promise((resolve) => {
      const { src } = reels.findLast(({ first }) => first <= numberOf(position));
      const script = add(document.head, "script", "", { src });
      script.onload = script.onerror = () => script.remove();
      script.deliver = async (packed) => resolve([await unpack(packed)]);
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
addEventListener("load", letKeyboardsScroll);
