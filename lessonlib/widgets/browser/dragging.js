// Pressing or dragging on the picture moves the sliders that its scene names.

function listenForDrags(screen) {
  const { pad } = screen.picture;
  const sliders = () => screen.picture.scene.drag.sliders;

  function follow(event) {
    const box = pad.getBoundingClientRect();
    const at = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    for (const { axis, side, places } of sliders()) screen.aim(axis, nearest(places, at[side]));
  }

  pad.onpointerdown = (event) => {
    if (event.button !== 0) return;
    event.preventDefault();
    pad.setPointerCapture(event.pointerId);
    screen.hold(sliders().map(({ axis }) => axis));
    follow(event);
  };
  pad.onpointermove = (event) => pad.hasPointerCapture(event.pointerId) && follow(event);
}
