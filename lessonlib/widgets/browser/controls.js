// An explorer's controls, as the browser's own inputs and buttons. The screen holds their position.

const PLAY_MS = 110;

function addButton(parent, textContent, onclick) {
  return add(parent, "button", "lessonlib-button", { type: "button", textContent, onclick });
}

// NaN unless the text is one plain number. A comma may only group thousands.
function numberIn(text) {
  const plain = text.trim().replace("−", "-").replace(/%$/, "");
  const isGrouped = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(plain);
  return plain ? Number(isGrouped ? plain.replaceAll(",", "") : plain) : NaN;
}

// The index of the nearest number, or -1 if there is none.
function nearest(numbers, target) {
  const gaps = numbers.map((number) => Math.abs(number - target));
  return Number.isFinite(target) ? gaps.indexOf(Math.min(...gaps)) : -1;
}

function addSlider(row, screen, axis) {
  const { label, count, wide } = screen.controls[axis];
  const disabled = count === 1;
  const slider = add(row, "div", wide ? "lessonlib-slider lessonlib-wide" : "lessonlib-slider");
  add(slider, "span", "lessonlib-label", { textContent: label, ariaHidden: "true" });
  const range = add(slider, "input", "", { type: "range", max: count - 1, disabled });
  const readout = add(slider, "input", "lessonlib-readout", { type: "text", disabled });
  range.ariaLabel = label;
  readout.ariaLabel = `${label}, as a number`;
  readout.autocomplete = "off";
  const texts = Object.values(screen.labelsByScene).flatMap((labels) => labels[axis]);
  readout.style.minWidth = `${texts.reduce((most, text) => Math.max(most, text.length), 0)}ch`;

  let shown;
  function refresh() {
    const index = screen.position[axis];
    const text = screen.labels(axis)[index];
    if (range.valueAsNumber !== index) range.value = index;
    if (text !== shown) range.ariaValueText = readout.value = shown = text;
  }

  range.oninput = () => screen.turn(axis, range.valueAsNumber);
  range.onpointerdown = (event) => {
    if (event.button !== 0) return;
    range.focus({ preventScroll: true }); // Safari would not, and the arrow keys need it
    screen.hold([axis]);
  };
  readout.onfocus = () => readout.select();
  readout.onchange = () => {
    const index = nearest(screen.labels(axis).map(numberIn), numberIn(readout.value));
    if (index >= 0) screen.turn(axis, index);
    readout.value = shown;
  };
  return refresh;
}

function addSwitch(row, screen, axis) {
  const { label } = screen.controls[axis];
  const group = add(row, "div", "lessonlib-buttons", { role: "group", ariaLabel: label });
  add(group, "span", "lessonlib-label", { textContent: label, ariaHidden: "true" });
  const buttons = screen
    .labels(axis)
    .map((text, index) => addButton(group, text, () => screen.turn(axis, index)));

  let shown;
  return () => {
    if (shown === screen.position[axis]) return;
    shown = screen.position[axis];
    buttons.forEach((button, index) => (button.ariaPressed = index === shown));
  };
}

function addAgain(bar, screen, axis) {
  const { label, count, resets, quiz } = screen.controls[axis];
  const button = addButton(bar, label, () => {
    if (resets !== null) screen.turn(resets, 0);
    screen.turn(axis, (screen.position[axis] + 1) % count);
  });
  if (quiz) return addScore(bar, button, screen, axis);
}

// A frame cannot know what was answered before it, so the page keeps the score.
function addScore(bar, button, screen, axis) {
  const { label, resets, quiz } = screen.controls[axis];
  const score = add(bar, "strong", "lessonlib-score", { ariaLive: "polite" });
  let round, marks;
  return () => {
    const [index, answer] = [screen.position[axis], screen.position[resets]];
    const [thisRound, place] = [Math.floor(index / quiz.length), index % quiz.length];
    if (thisRound !== round || place < marks.length - 1) [round, marks] = [thisRound, []];
    if (answer > 0) marks[place] ??= answer === quiz.answers[index];
    const asked = Math.max(place, marks.length); // a skipped question counts as a miss
    const title = asked === quiz.length ? "Round over. Final score" : "Score";
    const text = `${title}: ${marks.filter(Boolean).length} of ${asked} right at the first try`;
    if (score.textContent !== text) score.textContent = text; // or it would be read out again
    button.textContent = place === quiz.length - 1 ? "New round" : label;
  };
}

function addPlayer(bar, screen, axis) {
  const last = screen.controls[axis].count - 1;
  const index = () => screen.position[axis];
  let timer = null;
  let expected;

  function setPlaying(playing) {
    clearInterval(timer);
    expected = index();
    timer = playing ? setInterval(tick, PLAY_MS) : null;
    play.textContent = playing ? "Pause" : "Play";
    screen.picture.sentence.ariaLive = playing ? "off" : "polite";
  }

  function tick() {
    const isTyping = bar.closest(".lessonlib-explorer")?.querySelector(".lessonlib-readout:focus");
    const isTakenOver = isTyping || index() !== expected;
    if (isTakenOver || expected === last || screen.isStopped) setPlaying(false);
    else if (screen.isUpToDate()) screen.turn(axis, ++expected);
  }

  function step(by) {
    setPlaying(false);
    screen.turn(axis, Math.min(Math.max(index() + by, 0), last));
  }

  const play = addButton(bar, "Play", () => {
    if (!timer && index() === last) screen.turn(axis, 0);
    setPlaying(!timer);
  });
  addButton(bar, "Step", () => step(1));
  addButton(bar, "Back", () => step(-1));
  addButton(bar, "Rewind", () => step(-last));
}

// Returns a function that brings the controls up to date with the screen's position.
function addControls(row, screen) {
  const makers = { Slider: addSlider, Switch: addSwitch };
  const refreshers = screen.controls.map(({ kind }, axis) => makers[kind]?.(row, screen, axis));
  const bar = add(row, "div", "lessonlib-buttons");
  screen.controls.forEach(({ kind, plays }, axis) => {
    if (plays) addPlayer(bar, screen, axis);
    if (kind === "Again") refreshers.push(addAgain(bar, screen, axis));
  });

  // A notebook would take these keys for its own commands, and "d" twice deletes the cell.
  row.onkeydown = (event) => {
    const isCommand = event.ctrlKey || event.metaKey || event.altKey || event.key === "Escape";
    if (!isCommand && !(event.shiftKey && event.key === "Enter")) event.stopPropagation();
  };
  return () => refreshers.forEach((refresh) => refresh?.());
}
