// Joins a card to the kernel, which records what is done on it.

const NO_REPLY =
  "This is not in your progress yet, as the kernel has not replied. If it has stopped or " +
  "restarted, choose Run ▸ Run All Cells, and click again.";

function render({ model, el }) {
  const waiting = [];
  const onReply = ({ problem }) => waiting.shift()?.(problem);
  model.on("msg:custom", onReply);
  const record = (action) =>
    new Promise((resolve) => {
      waiting.push(resolve);
      model.send(action);
    });
  showCard(el, model.get("content"), { record, noReply: NO_REPLY });
  return () => model.off("msg:custom", onReply);
}

export default { render };
