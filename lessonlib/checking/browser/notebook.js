// Joins a card to the kernel, which records what is done on it.

const NO_REPLY =
  "This is not in your progress yet, as the kernel has not replied. If it has stopped or " +
  `restarted, choose ${RESTART}, and click again.`;

async function render({ model, el }) {
  const kernel = await connect(model);
  const record = async (action) => (await kernel.request(action))[0].problem;
  showCard(el, { ...kernel.content, ...kernel.state() }, { record, noReply: NO_REPLY });
  return kernel.close;
}

export default { render };
