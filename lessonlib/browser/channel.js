// The page's end of a widget's channel to the kernel. channel.py has the other end.

const WATCH_MS = 500;
// After a shutdown, plain Run All Cells starts a kernel but runs only the first cell.
const RESTART = "Run ▸ Restart Kernel and Run All Cells";

async function connect(model) {
  const channel = await model.widget_manager.get_model(model.get("channel_id"));
  const waiting = new Map();
  let sent = 0;
  const kernel = {
    // A reply reaches every view of the widget, so each view signs its requests.
    viewId: Math.random().toString(36).slice(2),
    content: channel.get("content"),
    state: () => channel.get("state"),
    onState() {},
    onStop() {}, // the kernel is known to have gone

    // A promise of [reply, attachments]. If the kernel does not answer, it stays pending.
    request: (body) =>
      new Promise((resolve) => {
        const id = `${kernel.viewId}-${++sent}`;
        waiting.set(id, resolve);
        try {
          channel.send({ id, body });
        } catch {
          kernel.onStop(); // the notebook has another kernel now
        }
      }),

    close() {
      clearInterval(watch);
      channel.off(null, null, kernel);
    },
  };

  function receive({ id, body }, attachments) {
    waiting.get(id)?.([body, attachments]);
    waiting.delete(id);
  }
  channel.on("msg:custom", receive, kernel);
  channel.on("change:state", () => kernel.onState(kernel.state()), kernel);

  // A widget gets no event when its kernel is shut down.
  const watch = setInterval(() => {
    if (channel.comm_live !== false && channel.widget_manager.kernel !== null) return;
    clearInterval(watch);
    kernel.onStop();
  }, WATCH_MS);
  return kernel;
}
