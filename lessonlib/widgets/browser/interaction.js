// Other ways to move a control than by its own handle: buttons, and dragging on the picture.

const PLAY_MS = 110;

function addButton(bar, textContent, onclick) {
  return add(bar, "button", "lessonlib-button", { type: "button", textContent, onclick });
}

function addPlayer(bar, screen, axis) {
  const control = screen.controls[axis];
  const last = control.count - 1;
  let timer = null;
  let expected;

  function setPlaying(playing) {
    clearInterval(timer);
    expected = control.get();
    timer = playing ? setInterval(tick, PLAY_MS) : null;
    play.textContent = playing ? "Pause" : "Play";
    screen.picture.sentence.ariaLive = playing ? "off" : "polite";
  }

  function tick() {
    const isTakenOver = control.get() !== expected;
    if (isTakenOver || expected === last || !bar.isConnected) setPlaying(false);
    else if (screen.isUpToDate()) control.set(++expected);
  }

  function step(by) {
    setPlaying(false);
    control.set(Math.min(Math.max(control.get() + by, 0), last));
  }

  const play = addButton(bar, "Play", () => {
    if (!timer && control.get() === last) control.set(0);
    setPlaying(!timer);
  });
  addButton(bar, "Step", () => step(1));
  addButton(bar, "Back", () => step(-1));
  addButton(bar, "Rewind", () => step(-last));
}

function addButtons(bar, screen) {
  screen.controls.forEach((control, axis) => {
    if (control.plays) addPlayer(bar, screen, axis);
    if (control.kind !== "Again") return;
    addButton(bar, control.label, () => {
      screen.controls[control.resets]?.set(0);
      control.set((control.get() + 1) % control.count);
    });
  });
}

function listenForDrags(screen) {
  const { pad } = screen.picture;

  function follow(event) {
    const box = pad.getBoundingClientRect();
    const at = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    for (const { axis, side, places } of screen.picture.scene.drag.sliders) {
      const gaps = places.map((place) => Math.abs(place - at[side]));
      screen.aims.set(axis, gaps.indexOf(Math.min(...gaps)));
      screen.moved(axis);
    }
  }

  pad.onpointerdown = (event) => {
    if (event.button !== 0) return;
    event.preventDefault();
    pad.setPointerCapture(event.pointerId);
    screen.isRoaming = screen.picture.scene.drag.sliders.length > 1;
    follow(event);
  };
  pad.onpointermove = (event) => pad.hasPointerCapture(event.pointerId) && follow(event);
  pad.onlostpointercapture = () => {
    screen.isRoaming = false;
    screen.awaitRest();
  };
}
