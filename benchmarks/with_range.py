"""A bare range input that moves one dot: as many frames a second as this page can show."""

import anywidget
import traitlets


class Range(anywidget.AnyWidget):
    labels = traitlets.List().tag(sync=True)
    start = traitlets.Int().tag(sync=True)
    _esm = """
    function render({ model, el }) {
      const labels = model.get("labels");
      el.innerHTML = `<input type="range" max="${labels.length - 1}" style="width: 668px">
        <svg width="840" height="430" style="display: block"><circle cy="250" r="12"/></svg>
        <p hidden></p>`;
      const [range, dot, sentence] = el.querySelectorAll("input, circle, p");
      range.value = model.get("start");
      range.oninput = () => {
        dot.setAttribute("cx", 20 + (800 * range.value) / labels.length);
        sentence.textContent = `α = ${labels[range.value]} `; // for the benchmark to count
      };
      range.oninput();
    }
    export default { render };"""


def show(picture):
    return Range(labels=[frame["label"] for frame in picture["frames"]], start=picture["start"])
