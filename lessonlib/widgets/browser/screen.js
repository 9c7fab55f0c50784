// Shows frames that Python drew, under their controls. It keeps the frames one move away from the
// controls' position, so that a drag never waits for them.

const REST_MS = 150; // the hand counts as resting after this long
const PATIENCE_MS = 2500; // a request unanswered for this long brings a notice
const MOST_FRAMES = 1500;
const MOST_WANTED = 100;

class Screen {
  frames = new Map();
  inHand = 0; // the control that moved last
  held = []; // the controls that the pointer is holding: two, if it is dragging a point
  aims = new Map(); // the stops that a drag has reached, and its sliders have not
  isResting = true;
  isInView = false;
  isStopped = false;
  request = null; // the one that has yet to be answered

  // The second argument is from `Film.describe`. The host has:
  //   fetch(request)    a promise of [batch, its scenes' PNGs]
  //   report(position)  if it wants to know where the controls rest, a promise that it does
  //   looksAhead        whether to ask for frames before they are needed
  //   noReply           what to say while a request goes unanswered
  constructor(root, { controls, labels, position, stacked }, host) {
    Object.assign(this, { controls, position, host, labelsByScene: labels });
    this.reported = String(position);
    this.backdrop = add(root, "div", "lessonlib-backdrop");
    const view = add(this.backdrop, "div", "lessonlib-view");
    this.row = add(view, "div", "lessonlib-controls");
    this.notice = add(view, "p", "lessonlib-kernel-notice", { ariaLive: "polite" });
    this.el = add(view, "div", "lessonlib-screen");
    this.picture = new Picture(this.el, stacked);
    this.refreshControls = addControls(this.row, this);
    this.refreshControls();
    addFullScreenButton(this.row, root, this.backdrop, view);
    listenForDrags(this);
  }

  // Ask for frames whenever the explorer is within this margin of the view.
  watch(rootMargin) {
    const notice = (entries) => {
      this.isInView = entries.at(-1).isIntersecting;
      if (this.isInView) this.ask();
    };
    this.watcher = new IntersectionObserver(notice, { rootMargin });
    this.watcher.observe(this.backdrop);
  }

  close() {
    this.isStopped = true;
    this.watcher.disconnect();
    this.picture.scenes.forEach(({ image }) => URL.revokeObjectURL(image.src));
  }

  // No more frames will come, so the controls would soon get ahead of those that are held.
  stop(reason) {
    this.isStopped = this.picture.pad.inert = true;
    const controls = this.row.querySelectorAll("input, button:not(.lessonlib-enlarge)");
    controls.forEach((control) => (control.disabled = true));
    this.notice.textContent = reason;
  }

  // A slider's stops may depend on the switches that choose the scene.
  labels(axis) {
    const setting = this.position.filter((_, i) => this.controls[i].restages);
    return this.labelsByScene[["scene", ...setting].join("-")][axis];
  }

  target = () => this.position.map((index, axis) => this.aims.get(axis) ?? index);
  isUpToDate = () => this.frames.has(String(this.target()));

  turn(axis, index) {
    this.aims.delete(axis);
    this.position = this.position.with(axis, index);
    this.refreshControls();
    this.moved(axis);
  }

  // A dragged slider moves with its frame. A redraw before that came would only delay it.
  aim(axis, index) {
    this.aims.set(axis, index);
    this.moved(axis);
  }

  // The host has moved the controls.
  follow(position) {
    this.aims.clear();
    this.position = position;
    this.reported = String(position);
    this.refreshControls();
    this.update();
  }

  // The pointer has taken hold of these controls. The hand is not at rest until it lets go.
  hold(axes) {
    this.held = axes;
    this.moved(axes[0]);
    const listening = new AbortController();
    const letGo = (event) => {
      if (event.type === "pointermove" && event.buttons) return;
      listening.abort();
      this.held = [];
      this.awaitRest();
    };
    for (const type of ["pointerup", "pointercancel", "pointermove"]) {
      addEventListener(type, letGo, { capture: true, signal: listening.signal });
    }
  }

  moved(axis) {
    const isCarryingOn = axis === this.inHand && !this.isResting; // so its frames are asked for
    this.inHand = axis;
    this.awaitRest();
    queueMicrotask(() => this.update(isCarryingOn)); // once a second control has moved too
  }

  awaitRest() {
    this.isResting = false;
    clearTimeout(this.restTimer);
    if (this.held.length > 0) return;
    this.restTimer = setTimeout(() => {
      this.isResting = true;
      this.ask();
    }, REST_MS);
  }

  show(frame) {
    this.picture.show(frame);
    if (this.aims.size === 0) return;
    this.position = this.target();
    this.refreshControls();
    this.aims.clear();
  }

  update(hasAskedAhead = false) {
    if (this.isStopped) return;
    const frame = this.frames.get(String(this.target()));
    if (frame) this.show(frame);
    this.el.classList.toggle("lessonlib-behind", !frame);
    if (!frame || !hasAskedAhead) this.ask();
  }

  // The positions along one control, each with the order in which it is wanted.
  along(axis) {
    const here = this.target();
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

  // The frames to ask for, the most pressing first.
  wanted() {
    const here = this.target();
    // During a drag, the frames along the other controls would be out of date at once. A dragged
    // point can go anywhere, so none of its frames can be made ahead.
    let axes = this.isResting ? [...this.controls.keys()] : [this.inHand];
    if (this.held.length > 1 || !this.isInView || !this.host.looksAhead) axes = [];
    const ahead = axes.flatMap((axis) => this.along(axis)).sort((a, b) => a.order - b.order);
    const others = ahead.map(({ there }) => there).filter((there) => `${there}` !== `${here}`);
    const missing = [here, ...others].filter((there) => !this.frames.has(String(there)));
    // A frame that a button is waiting for should not have to wait for others.
    const isUrgent = missing[0] === here && this.controls[this.inHand]?.kind !== "Slider";
    return missing.slice(0, isUrgent ? 1 : MOST_WANTED);
  }

  // One request is out at a time, unless it is overdue and so may have been lost.
  ask() {
    if (this.isStopped || (this.request && !this.request.isOverdue)) return;
    const { host, position } = this;
    if (host.report && this.isResting && this.isUpToDate() && this.reported !== `${position}`) {
      return this.awaitReply(host.report(position).then(() => (this.reported = `${position}`)));
    }
    const wanted = this.wanted();
    if (wanted.length === 0) return;
    const [here, before] = [String(this.target()), this.picture.shown];
    const request = { wanted, known: [...this.picture.scenes.keys()], resting: this.isResting };
    this.awaitReply(
      host.fetch(request).then(async (reply) => {
        await this.store(...reply);
        // The hand may have moved on. Its frame is still news, unless a later one is already up.
        const late = before === this.picture.shown && this.frames.get(here);
        if (late && !this.isUpToDate()) this.show(late);
      }),
    );
  }

  async awaitReply(reply) {
    const request = (this.request = { isOverdue: false });
    const timer = setTimeout(() => {
      request.isOverdue = true;
      if (this.request === request && !this.isStopped) this.notice.textContent = this.host.noReply;
    }, PATIENCE_MS);
    await reply;
    clearTimeout(timer);
    if (this.request === request) this.request = null;
    if (!this.isStopped && this.notice.textContent) this.notice.textContent = "";
    this.update();
  }

  async store({ frames, scenes, parts }, pngs = []) {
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
  }
}
