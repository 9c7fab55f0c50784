// Joins a screen to the kernel.

const NO_REPLY =
  "Waiting for the kernel. If a cell is running, let it finish or choose Kernel ▸ Interrupt " +
  `Kernel. If none is, choose ${RESTART}.`;
const STOPPED = `The kernel has stopped or restarted. To use the controls again, choose ${RESTART}.`;

async function render({ model, el }) {
  const kernel = await connect(model);
  const { opening, ...about } = kernel.content;
  el.classList.add("lessonlib-explorer");
  const screen = new Screen(el, about, {
    fetch: kernel.request,
    report: (position) => kernel.request({ position, mover: kernel.viewId }),
    looksAhead: true,
    noReply: NO_REPLY,
  });
  kernel.onStop = () => screen.stop(STOPPED);
  await screen.store(opening);
  screen.show(screen.frames.get(String(about.position)));

  // The echo of this view's own report would pull back a handle that has moved on since.
  kernel.onState = ({ position, mover }) => mover !== kernel.viewId && screen.follow(position);
  screen.follow(kernel.state().position ?? screen.position);
  screen.watch("0px");
  return () => {
    screen.close();
    kernel.close();
  };
}

export default { render };
