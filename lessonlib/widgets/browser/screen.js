// Shows frames that Python drew. It keeps the frames one move away from the controls'
// position, so that a drag never waits for them.

const REST_MS = 150; // the hand counts as resting after this long
const PATIENCE_MS = 3000; // a request unanswered for this long may have been lost
const MOST_FRAMES = 1500;
const MOST_WANTED = 100;

class Screen {
  frames = new Map();
  inHand = 0; // the control that moved last
  isResting = true;
  isRoaming = false; // a point is being dragged, to where no frame can be made ahead
  aims = new Map(); // the stops that a drag has reached, and its sliders have not
  isInView = false;
  isStopped = false;
  request = null; // the one that has yet to be answered

  // Each control has get() and set(index). The host's send() leads to a call of receive().
  constructor(el, controls, host) {
    Object.assign(this, { el, controls, host });
    addButtons(add(el, "div", "lessonlib-buttons"), this);
    this.picture = new Picture(el);
    listenForDrags(this);
  }

  // Ask for frames whenever `el` is within this margin of the view.
  watch(el, rootMargin) {
    const notice = (entries) => {
      this.isInView = entries.at(-1).isIntersecting;
      if (this.isInView) this.ask();
    };
    this.watcher = new IntersectionObserver(notice, { rootMargin });
    this.watcher.observe(el);
  }

  close() {
    clearTimeout(this.restTimer);
    this.watcher.disconnect();
    this.picture.scenes.forEach(({ image }) => URL.revokeObjectURL(image.src));
  }

  stop(reason) {
    this.isStopped = this.el.firstChild.inert = this.picture.box.inert = true;
    this.picture.sentence.textContent = reason;
  }

  position = () => this.controls.map((control, axis) => this.aims.get(axis) ?? control.get());
  isUpToDate = () => this.frames.has(String(this.position()));

  // A control has changed, by whatever means.
  turned(axis) {
    this.aims.delete(axis);
    this.moved(axis);
  }

  moved(axis) {
    this.inHand = axis;
    this.awaitRest();
    queueMicrotask(() => this.update()); // once a second control has moved with this one
  }

  awaitRest() {
    this.isResting = false;
    clearTimeout(this.restTimer);
    this.restTimer = setTimeout(() => {
      if (this.isRoaming) return;
      this.isResting = true;
      this.host.rested?.();
      this.ask();
    }, REST_MS);
  }

  // Dragged sliders move with their frame. A redraw before it came would only delay it.
  show(frame) {
    this.picture.show(frame);
    this.aims.forEach((index, axis) => this.controls[axis].set(index));
    this.aims.clear();
  }

  update() {
    if (this.isStopped) return;
    const frame = this.frames.get(String(this.position()));
    if (frame) this.show(frame);
    this.el.classList.toggle("lessonlib-behind", !frame);
    this.ask();
  }

  // The missing frames along one control, each with the order in which it is wanted.
  missingAlong(axis) {
    const here = this.position();
    const { kind, count, restages, resets } = this.controls[axis];
    if (kind === "Again") {
      const next = here.with(axis, (here[axis] + 1) % count);
      return [{ there: resets === null ? next : next.with(resets, 0), order: 1 }];
    }
    return Array.from({ length: count }, (_, index) => ({
      there: here.with(axis, index),
      order: restages ? MOST_FRAMES : Math.abs(index - here[axis]), // a new scene is slow to make
    }));
  }

  ask() {
    if (this.request && performance.now() - this.request.time < PATIENCE_MS) return;
    // During a drag, the frames along the other controls would be out of date at once.
    let axes = this.isResting ? [...this.controls.keys()] : [this.inHand];
    if (this.isRoaming || !this.isInView || !this.host.looksAhead) axes = [];
    const ahead = axes.flatMap((axis) => this.missingAlong(axis)).sort((a, b) => a.order - b.order);
    const here = this.position();
    const others = ahead.map(({ there }) => there).filter((there) => `${there}` !== `${here}`);
    const missing = [here, ...others].filter((there) => !this.frames.has(String(there)));
    if (missing.length === 0) return;
    this.request = { time: performance.now(), position: String(here), shown: this.picture.shown };
    // A frame that the hand is waiting for should not have to wait for others.
    const wanted = missing.slice(0, missing[0] === here && this.isUrgent() ? 1 : MOST_WANTED);
    this.host.send({ wanted, known: [...this.picture.scenes.keys()], resting: this.isResting });
  }

  isUrgent = () => this.controls[this.inHand].kind !== "Slider";

  async receive({ frames, scenes, parts }, pngs = []) {
    for (const [i, [key, scene]] of Object.entries(scenes).entries()) {
      if (this.picture.scenes.has(key)) continue;
      const png = () => new Blob([scene.png ?? pngs[i]], { type: "image/png" });
      await this.picture.addScene(key, scene, scene.src ?? URL.createObjectURL(png()));
    }
    for (const frame of frames) {
      const layers = frame.layers?.map((place) => parts[place]);
      this.frames.set(String(frame.position), { ...frame, layers });
    }
    for (const key of this.frames.keys()) {
      if (this.frames.size <= MOST_FRAMES) break;
      this.frames.delete(key); // oldest first
    }
    // The hand may have moved on. Its frame is still news, unless a later one is already up.
    const { request, picture } = this;
    const late = request && request.shown === picture.shown && this.frames.get(request.position);
    if (late && !this.isUpToDate()) this.show(late);
    this.request = null;
    this.update();
  }
}
