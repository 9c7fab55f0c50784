// Shows frames that Python drew. It keeps the frames one move away from the controls'
// position, so that a drag never waits for the kernel.

const REST_MS = 250; // the hand counts as resting after this long
const PATIENCE_MS = 3000; // a request unanswered for this long may have been lost
const MOST_FRAMES = 1500;

function add(parent, tag, className) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

async function render({ model, el }) {
  const ids = model.get("controls");
  const controls = await Promise.all(ids.map((id) => model.widget_manager.get_model(id)));

  const picture = add(el, "div", "lessonlib-picture");
  const overlay = add(picture, "div", "lessonlib-overlay");
  overlay.ariaHidden = "true";
  const sentence = add(el, "p", "lessonlib-sentence");
  sentence.role = "status";
  const error = add(el, "pre", "lessonlib-error");

  const frames = new Map();
  const backgrounds = new Map();
  let shown = null;
  let inHand = 0; // the control that moved last
  let resting = true;
  let restTimer;
  let request = null; // the one that the kernel has yet to answer

  const position = () => controls.map((control) => control.get("index"));

  function show(frame) {
    if (frame === shown) return;
    shown = frame;
    error.textContent = frame.error ?? "";
    error.hidden = !frame.error;
    overlay.innerHTML = frame.svg ?? "";
    sentence.textContent = frame.text ?? "This setting could not be drawn.";
    const background = backgrounds.get(frame.scene);
    if (background && !background.isConnected) {
      picture.querySelector("img")?.remove();
      picture.prepend(background);
    }
  }

  function showCurrent() {
    const frame = frames.get(String(position()));
    if (frame) show(frame);
    el.classList.toggle("lessonlib-behind", !frame);
  }

  // The missing frames along one control, nearest first.
  function missingAlong(axis) {
    const here = position();
    return controls[axis]
      .get("_options_labels")
      .map((_, index) => here.with(axis, index))
      .filter((there) => !frames.has(String(there)))
      .sort((a, b) => Math.abs(a[axis] - here[axis]) - Math.abs(b[axis] - here[axis]));
  }

  function ask() {
    if (request && performance.now() - request.time < PATIENCE_MS) return;
    // During a drag, the frames along the other controls would be out of date at once.
    const axes = resting ? new Set([inHand, ...controls.keys()]) : [inHand];
    const lines = [...axes].map(missingAlong);
    const wanted = [...lines.flatMap((line) => line.splice(0, 3)), ...lines.flat()];
    if (wanted.length === 0) return;
    request = { time: performance.now(), position: String(position()), shown };
    model.send({ wanted, known: [...backgrounds.keys()] });
  }

  async function store({ frames: arrivals, scenes }, pngs) {
    for (const [i, [number, { alt, png }]] of Object.entries(scenes).entries()) {
      if (backgrounds.has(Number(number))) continue;
      const src = URL.createObjectURL(new Blob([png ?? pngs[i]], { type: "image/png" }));
      const image = Object.assign(new Image(), { alt, src });
      await image.decode(); // or it would appear a moment after its overlay
      backgrounds.set(Number(number), image);
    }
    for (const frame of arrivals) frames.set(String(frame.position), frame);
    for (const key of frames.keys()) {
      if (frames.size <= MOST_FRAMES) break;
      frames.delete(key); // oldest first
    }
  }

  async function onReply(reply, pngs) {
    await store(reply, pngs);
    // The hand may have moved on. Its frame is still news, unless a later one is already up.
    const late = request?.shown === shown && frames.get(request.position);
    if (late && !frames.has(String(position()))) show(late);
    request = null;
    showCurrent();
    ask();
  }

  // Each report to the kernel costs the page a frame, so sliders report when the hand rests.
  const sliders = controls.filter((control) => control.get("continuous_update"));
  const report = (slider) => Object.getPrototypeOf(slider).save_changes.call(slider);
  sliders.forEach((slider) => (slider.save_changes = () => {}));

  const movers = controls.map((_, axis) => () => {
    inHand = axis;
    resting = false;
    clearTimeout(restTimer);
    restTimer = setTimeout(() => {
      resting = true;
      sliders.forEach(report);
      ask();
    }, REST_MS);
    showCurrent();
    ask();
  });

  await store(model.get("opening"));
  controls.forEach((control, axis) => control.on("change:index", movers[axis]));
  model.on("msg:custom", onReply);
  showCurrent();
  ask();

  return () => {
    clearTimeout(restTimer);
    sliders.forEach((slider) => delete slider.save_changes);
    controls.forEach((control, axis) => control.off("change:index", movers[axis]));
    model.off("msg:custom", onReply);
    backgrounds.forEach((image) => URL.revokeObjectURL(image.src));
  };
}

export default { render };
