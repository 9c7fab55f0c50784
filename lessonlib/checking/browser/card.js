// Shows an exercise's card. Python prepared all of its content, so a click is answered at once.
// The back end is `record(action)`: a promise of why the action was not saved, or of nothing.
// It gets back the element that holds the verdict, in case it has a later one to show.

const PATIENCE_MS = 2500;

function showCard(el, content, { record, noReply }) {
  const add = (parent, tag, properties = {}) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));
  const addButton = (parent, textContent, onclick) =>
    add(parent, "button", { type: "button", textContent, onclick });

  const card = add(el, "div", {
    className: "lessonlib-card",
    role: "group",
    ariaLabel: `Exercise ${content.name}`,
  });
  const options = add(card, "div", { className: "lessonlib-options", role: "group" });
  const verdict = add(card, "div", { role: "status", innerHTML: content.verdict });
  const help = add(card, "div", { className: "lessonlib-help-buttons" });
  const hints = add(card, "div", { ariaLive: "polite" });
  const solution = add(card, "div", { ariaLive: "polite" });
  const notice = add(card, "div", { className: "lessonlib-notice", ariaLive: "polite" });

  async function report(action) {
    const timer = setTimeout(() => (notice.textContent = noReply), PATIENCE_MS);
    const problem = await record(action);
    clearTimeout(timer);
    notice.textContent = problem ?? "";
  }

  function choose(letter) {
    verdict.innerHTML = content.options[letter];
    for (const button of options.children) button.ariaPressed = button.textContent === letter;
  }
  for (const letter of Object.keys(content.options)) {
    const button = addButton(options, letter, () => {
      if (button.ariaPressed === "true") return;
      choose(letter);
      report({ chose: letter });
    });
    button.ariaPressed = false;
    options.ariaLabel = "Your answer";
  }
  if (content.chosen) choose(content.chosen);

  function showNextHint() {
    hints.insertAdjacentHTML("beforeend", content.hints[hints.children.length]);
    // Unlike `disabled`, this leaves the keyboard's focus where it is.
    hintButton.ariaDisabled = hints.children.length === content.hints.length;
    hintButton.textContent = hintButton.ariaDisabled === "true" ? "No more hints" : "Next hint";
  }
  const hintButton = addButton(help, "Hint", () => {
    if (hints.children.length === content.hints.length) return;
    showNextHint();
    report({ hints: hints.children.length });
  });
  hintButton.hidden = content.hints.length === 0;
  while (hints.children.length < content.hintsSeen) showNextHint();

  const solutionButton = addButton(help, "Solution", () => {
    const isOpening = solution.innerHTML === "";
    solution.innerHTML = isOpening ? content.solution : "";
    solutionButton.ariaExpanded = isOpening;
    if (isOpening) report({ solution: true });
  });
  solutionButton.ariaExpanded = false;

  // A notebook would take these keys for its own commands, and "d" twice deletes the cell.
  card.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const option = [...options.children].find((button) => button.textContent === event.key);
    if (option || event.key === "Enter" || event.key === " ") event.stopPropagation();
    option?.focus();
    option?.click();
  };
  return { verdict };
}
