// Pressing or dragging on the picture moves the sliders that its scene names. A finger may be
// scrolling instead, so it moves them only if it starts on the point, sets off sideways, or taps.

const REACH_PX = 28; // a finger this near the point is on it
const SIDEWAYS_PX = 10;

function listenForDrags(screen) {
  const { pad } = screen.picture;
  const sliders = () => screen.picture.scene.drag.sliders;
  let press;
  let isDragging = false;

  function sharesOfPad(event) {
    const box = pad.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
  }

  function follow(event) {
    const at = sharesOfPad(event);
    for (const { axis, side, places } of sliders()) screen.aim(axis, nearest(places, at[side]));
  }

  // What moves only sideways is a line down the whole panel, which would be in a scroll's way.
  function isOnThePoint(event) {
    const [at, size] = [sharesOfPad(event), [pad.offsetWidth, pad.offsetHeight]];
    const gap = ({ axis, side, places }) => (places[screen.position[axis]] - at[side]) * size[side];
    return sliders().some(({ side }) => side === 1) && Math.hypot(...sliders().map(gap)) < REACH_PX;
  }

  function grab(event) {
    isDragging = true;
    pad.setPointerCapture(event.pointerId);
    screen.hold(sliders().map(({ axis }) => axis));
    follow(event);
  }

  pad.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    event.preventDefault();
    press = event;
    isDragging = false;
    if (event.pointerType === "mouse" || isOnThePoint(event)) grab(event);
  };
  pad.onpointermove = (event) => {
    if (event.pointerId !== press?.pointerId) return;
    if (isDragging) return follow(event);
    const [across, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
    if (Math.abs(across) > Math.max(SIDEWAYS_PX, Math.abs(down))) grab(event);
  };
  pad.onpointerup = pad.onpointercancel = (event) => event.isPrimary && (press = null);
  pad.onclick = (event) => void (isDragging || follow(event));
  // Only a touch event can call off a scroll.
  const holdThePage = (event) => isDragging && event.cancelable && event.preventDefault();
  pad.addEventListener("touchmove", holdThePage, { passive: false });
}
