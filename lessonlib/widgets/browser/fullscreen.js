// Shows an explorer by itself, as large as fits, for a projector. Its sizes are all in ems.

const TRIAL_PX = 16;

// `root` keeps its place in the page, while `backdrop` fills the screen around `view`.
function addFullScreenButton(row, root, backdrop, view) {
  if (!document.fullscreenEnabled) return;
  const isFull = () => document.fullscreenElement === backdrop;

  function fit() {
    view.style.fontSize = `${TRIAL_PX}px`;
    const across = backdrop.clientWidth / view.offsetWidth;
    const down = backdrop.clientHeight / view.offsetHeight;
    view.style.fontSize = `${TRIAL_PX * Math.min(across, down)}px`;
  }
  // The view's height changes with a notice, or with a scene of another shape.
  const watcher = new ResizeObserver(() => requestAnimationFrame(() => isFull() && fit()));

  const button = addButton(row, "Full screen", () => {
    if (isFull()) return document.exitFullscreen();
    root.style.minHeight = `${root.offsetHeight}px`;
    backdrop.requestFullscreen();
  });
  button.classList.add("lessonlib-enlarge");

  backdrop.onfullscreenchange = () => {
    button.textContent = isFull() ? "Exit" : "Full screen";
    button.ariaLabel = isFull() ? "Exit full screen" : null;
    if (isFull()) return [backdrop, view].forEach((el) => watcher.observe(el));
    watcher.disconnect();
    root.style.minHeight = view.style.fontSize = "";
  };
}
