// Joins a screen to native controls, and to frames that were written to files.

function addSlider(row, control) {
  const label = add(row, "label", "lessonlib-slider");
  add(label, "span", "", { textContent: control.label });
  const range = { type: "range", max: control.count - 1, disabled: control.count === 1 };
  const input = add(label, "input", "", { ...range, ariaLabel: control.label });
  const readout = add(label, "span", "lessonlib-readout", { ariaHidden: "true" });
  input.oninput = () => control.set(Number(input.value));
  return (labels) => {
    input.value = control.get();
    input.ariaValueText = readout.textContent = labels[control.get()];
  };
}

function addSwitch(row, control, labels) {
  const group = add(row, "div", "lessonlib-buttons", { role: "group", ariaLabel: control.label });
  add(group, "span", "", { textContent: control.label });
  const buttons = labels.map((text, index) => addButton(group, text, () => control.set(index)));
  return () => buttons.forEach((button, index) => (button.ariaPressed = index === control.get()));
}

function bringToLife(root) {
  const { folder, labels, opening, controls: described } = JSON.parse(root.dataset.about);
  const position = [...opening];
  const still = root.querySelector(".lessonlib-still");
  const row = add(root, "div", "lessonlib-controls");
  const el = add(root, "div", "", { hidden: true });
  root.prepend(row, el);

  const controls = described.map((control, axis) => ({
    ...control,
    get: () => position[axis],
    set(index) {
      if (index === position[axis]) return;
      position[axis] = index;
      refresh();
      screen.turned(axis);
    },
  }));
  const scene = () => ["scene", ...position.filter((_, axis) => controls[axis].restages)].join("-");
  const makers = { Slider: addSlider, Switch: addSwitch };
  const views = controls.map((control, i) => makers[control.kind]?.(row, control, labels[scene()][i]));
  const refresh = () => views.forEach((view, axis) => view?.(labels[scene()][axis]));
  refresh();

  function send({ wanted: [[, ...others]] }) {
    const script = add(document.head, "script", "", { src: `${folder}/batch-${others.join("-")}.js` });
    script.onload = () => script.remove();
    script.onerror = () => screen.picture.show({ error: "Its frames could not be loaded." });
    script.deliver = async (batch) => {
      await screen.receive(batch);
      still.remove();
      el.hidden = false;
    };
  }

  const screen = new Screen(el, controls, { send, looksAhead: false });
  screen.watch(root, "300px");
}

document.querySelectorAll(".lessonlib-explorer").forEach(bringToLife);

// A keyboard can scroll a wide formula, listing or table only if it can focus it.
function letKeyboardsScroll() {
  for (const el of document.querySelectorAll("article :is(div, pre, mjx-container)")) {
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
