// Joins each card to the record, and gives it a box to type in. Python prepared `about`.

function addPlainEditor(parent, { value, onInput, isFunction }) {
  const textarea = add(parent, "textarea", { value, rows: isFunction ? 4 : 1, spellcheck: false });
  textarea.oninput = () => onInput(textarea.value);
  return { textarea, setText: (text) => (textarea.value = text) };
}

let editorModule;
function loadEditor() {
  const plain = { addEditor: addPlainEditor };
  if (checker.obstacle) return plain;
  return (editorModule ??= import(checker.address("editor.js")).catch(() => plain));
}

// Returns a function that brings the card up to date with what is stored.
function showExercise(root, prepared) {
  const { card, eventFor, about } = prepared;
  // What is on display is not part of the record, and is never taken from a file.
  const key = `shown ${about.name} ${about.seed ?? ""}`;
  const shown = () => storage.get(key) ?? {};
  const remember = (changes) => storage.set(key, { ...shown(), ...changes });

  const isChoice = Object.keys(card.options).length > 0;
  const box = isChoice ? null : addAnswerBox(root, prepared, showResult);
  const printed = add(root, "pre", { className: "lessonlib-printed", role: "group" });
  printed.ariaLabel = "What your code printed";
  printed.tabIndex = 0; // so that a keyboard can scroll it
  const holder = add(root, "div");
  let verdict, displayed;

  function stored() {
    const timeOf = (letter) => record.latest(eventFor.chose[letter])?.time ?? 0;
    const letters = Object.keys(card.options).filter(timeOf);
    const solved = record.events(eventFor.solved)[0];
    const isSolvedSince = !isChoice && solved?.time > (shown().time ?? 0);
    const prompt = isChoice || !checker.obstacle ? card.verdict : "";
    return {
      chosen: letters.sort((one, other) => timeOf(one) - timeOf(other)).at(-1),
      verdict: isSolvedSince ? prepared.solved : (shown().verdict ?? prompt),
      hintsSeen: shown().hintsSeen ?? 0,
    };
  }

  function recordAction(action) {
    if (action.chose) record.add(eventFor.chose[action.chose]);
    else record.addOnce(action.hints ? eventFor.hints : eventFor.solution);
    if (action.hints) remember({ hintsSeen: action.hints });
    displayed = JSON.stringify(stored());
    return storage.problem;
  }

  function showResult(result) {
    remember({ verdict: result.verdict, printed: result.printed, time: Date.now() / 1000 });
    displayed = JSON.stringify(stored());
    verdict.innerHTML = result.verdict;
    printed.textContent = result.printed ?? "";
    // Otherwise the same verdict twice would look like none.
    verdict.animate({ transform: ["translateY(-5px)", "none"] }, 200);
  }

  function refresh() {
    box?.refresh();
    printed.textContent = shown().printed ?? "";
    const state = stored();
    if (JSON.stringify(state) === displayed) return;
    displayed = JSON.stringify(state);
    holder.replaceChildren();
    ({ verdict } = showCard(holder, { ...card, ...state }, { record: recordAction }));
  }
  refresh();
  return refresh;
}

function addAnswerBox(root, { about, eventFor, defined, stopped, starter = "" }, showResult) {
  const isFunction = starter !== "";
  const storedText = () => String(record.latest(eventFor.typed)?.text ?? starter);
  const row = add(root, "div", { className: "lessonlib-answer" });
  const frame = add(row, "div", { className: "lessonlib-editor" });
  add(frame, "pre", { textContent: `${storedText()}\n` }); // holds the editor's place
  const button = addButton(row, "Check", check);
  const help = add(root, "div", { className: "lessonlib-about" });
  const say = addStatusLine(root);
  let editor;

  const cannotCheck = `Typed answers cannot be checked, because ${checker.obstacle}.`;
  if (checker.obstacle) {
    help.textContent = `${cannotCheck} Compare yours with the solution.`;
    button.hidden = true;
  } else {
    add(help, "span", { textContent: `Ready to use: ${defined.join(", ")}. ` });
    const keys = `Shift + Enter checks.${isFunction ? " Esc, then Tab, leaves the box." : ""}`;
    add(help, "span", { className: "lessonlib-keys", textContent: keys });
  }

  const prepare = () => checker.obstacle || checker.start(say).catch(({ message }) => say(message));

  async function check() {
    if (checker.obstacle || button.ariaDisabled === "true") return;
    button.ariaDisabled = true;
    const timer = setTimeout(() => checker.loading || say("Running your code…"), 300);
    let problem;
    try {
      prepare();
      showResult(await checker.ask({ do: "check", ...about, text: storedText() }, say));
    } catch (error) {
      if (error instanceof TookTooLong) showResult({ verdict: stopped });
      else problem = error.message;
    }
    clearTimeout(timer);
    say(problem ?? storage.problem);
    button.ariaDisabled = false;
  }

  function onInput(text) {
    record.put(eventFor.typed, { text });
    if (storage.problem) say(storage.problem);
    prepare();
  }

  Promise.resolve(loadEditor()).then(({ addEditor }) => {
    frame.replaceChildren();
    editor = addEditor(frame, { value: storedText(), onInput, isFunction });
    const { textarea } = editor;
    textarea.ariaLabel = `Your answer to ${about.name}`;
    textarea.placeholder = isFunction ? "" : "Your answer";
    textarea.addEventListener("click", prepare); // not on touching, which may be the start of a scroll
    textarea.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      check();
    });
  });

  const refresh = () => editor && editor.textarea.value !== storedText() && editor.setText(storedText());
  return { refresh };
}

function showDrills(root, { drill: first, topics, defined }) {
  const form = add(root, "form", { className: "lessonlib-row" });
  const topic = add(add(form, "label", { textContent: "Topic " }), "select");
  topic.add(new Option("what I need most", ""));
  for (const name of topics) topic.add(new Option(name));
  const seedLabel = add(form, "label", { textContent: "Seed " });
  const seed = add(seedLabel, "input", { type: "number", min: 0, max: 1e9, placeholder: "any" });
  const button = add(form, "button", { textContent: "New drill", disabled: !!checker.obstacle });
  const say = addStatusLine(root);
  const question = add(root, "div", { ariaLive: "polite" });
  const holder = add(root, "div");
  let current, refreshCard;

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = holder.inert = true; // an answer to the old question would be lost
    const wanted = { topic: topic.value || null, seed: seed.value ? seed.valueAsNumber : null };
    try {
      storage.set("drill", (await checker.ask({ do: "drill", ...wanted }, say)).drill);
      say(storage.problem);
      refresh();
    } catch (error) {
      say(error.message);
    }
    button.ariaDisabled = holder.inert = false;
  };

  function refresh() {
    const drill = storage.get("drill") ?? first;
    if (drill.question === current) return refreshCard();
    question.innerHTML = current = drill.question;
    holder.replaceChildren();
    refreshCard = showExercise(add(holder, "div"), { ...drill, defined });
  }
  if (checker.obstacle) say(`New drills cannot be made, because ${checker.obstacle}.`);
  refresh();
  return refresh;
}

for (const root of document.querySelectorAll(".lessonlib-exercise, .lessonlib-drills")) {
  const show = root.matches(".lessonlib-drills") ? showDrills : showExercise;
  storage.listeners.push(show(root, JSON.parse(root.dataset.about)));
}
