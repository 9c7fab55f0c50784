// Joins a screen to ipywidgets controls, and to the kernel.

const labelOf = (widget) => widget.get("_options_labels")[widget.get("index")];
const numberIn = (text) => parseFloat(text.replace("−", "-").replaceAll(",", ""));

async function elementsOf(widget) {
  return (await Promise.all(Object.values(widget.views ?? {}))).map((view) => view.el);
}

// ipywidgets lets a slider's number be typed over, and then ignores it.
async function acceptTyping(slider) {
  for (const el of await elementsOf(slider)) {
    const readout = el.querySelector(".widget-readout");
    readout.tabIndex = -1;
    readout.onkeydown = (event) => {
      event.stopPropagation();
      if (event.key === "Enter") readout.blur();
    };
    readout.onblur = () => {
      const typed = numberIn(readout.textContent);
      const gaps = slider.get("_options_labels").map((label) => Math.abs(numberIn(label) - typed));
      if (Number.isFinite(typed)) slider.set("index", gaps.indexOf(Math.min(...gaps)));
      readout.textContent = labelOf(slider);
    };
  }
}

// ipywidgets tells a screen reader neither a slider's name and value nor which button is chosen.
async function describeForScreenReaders(widget) {
  const name = widget.get("description");
  for (const el of await elementsOf(widget)) {
    const handle = el.querySelector("[role=slider]");
    Object.assign(handle ?? el, handle ? { ariaValueText: labelOf(widget) } : { role: "group" });
    (handle ?? el).ariaLabel = name;
    el.querySelectorAll("button").forEach((button, index) => {
      button.ariaPressed = index === widget.get("index");
    });
  }
}

async function render({ model, el }) {
  const described = model.get("controls");
  const widgets = await Promise.all(described.map(({ id }) => model.widget_manager.get_model(id)));
  const controls = widgets.map((widget, axis) => ({
    ...described[axis],
    get: () => widget.get("index"),
    set: (index) => widget.set("index", index),
  }));

  // Each report to the kernel costs the page a frame, so sliders report when the hand rests.
  const sliders = widgets.filter((widget) => widget.get("continuous_update"));
  sliders.forEach((slider) => (slider.save_changes = () => {}));
  const screen = new Screen(el, controls, {
    looksAhead: true,
    send: (request) => model.send(request),
    rested: () => widgets.forEach((w) => Object.getPrototypeOf(w).save_changes.call(w)),
  });

  const receive = (batch, pngs) => screen.receive(batch, pngs);
  model.on("msg:custom", receive);
  await screen.receive(model.get("opening"));
  screen.watch(el, "0px");
  widgets.forEach((widget, axis) => {
    const describe = () => describeForScreenReaders(widget);
    widget.on("change:index", () => screen.turned(axis), screen);
    widget.on("change:index change:_options_labels", describe, screen);
    describe();
  });
  sliders.forEach(acceptTyping);

  // With no kernel, the controls would soon get ahead of the frames that are held.
  function noticeLostKernel(widget) {
    if (widget.comm_live) return;
    screen.stop("The kernel has stopped or restarted. Run the notebook again to use the controls.");
    el.closest(".lessonlib-explorer").firstChild.inert = true;
  }
  widgets[0]?.on("comm_live_update", () => noticeLostKernel(widgets[0]), screen);

  return () => {
    screen.close();
    sliders.forEach((slider) => delete slider.save_changes);
    widgets.forEach((widget) => widget.off(null, null, screen));
    model.off("msg:custom", receive);
  };
}

export default { render };
