// The picture and its sentence: a PNG that holds still, under a layer of SVG for each moving part.

const SVG = "http://www.w3.org/2000/svg";
const PHONE = matchMedia("(max-width: 600px)");

function add(parent, tag, className, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }, properties));
}

class Picture {
  shown = null;
  scenes = new Map();

  // `stacked` is each scene's layout for a phone, from `book/phone.py`. A notebook has none.
  constructor(el, stacked) {
    Object.assign(this, { el, stacked });
    this.box = add(el, "div", "lessonlib-picture");
    const overlay = add(this.box, "div", "lessonlib-overlay", { ariaHidden: "true" });
    this.svg = overlay.appendChild(document.createElementNS(SVG, "svg"));
    this.pad = add(this.box, "div", "lessonlib-pad", { hidden: true });
    this.sentence = add(el, "p", "lessonlib-sentence tex2jax_ignore mathjax_ignore");
    this.sentence.role = "status";
    this.error = add(el, "pre", "lessonlib-error", { hidden: true });
    if (!stacked) return;
    PHONE.addEventListener("change", () => this.scene && this.layOut());
    el.parentNode.style.setProperty("--stacked-shape", Object.values(stacked)[0].size.join("/"));
  }

  layoutOf({ key, src, size, drag }) {
    return (PHONE.matches && this.stacked?.[key]) || { src, size, box: drag?.box };
  }

  async addScene(key, described, src) {
    const scene = { ...described, key, src };
    const image = Object.assign(new Image(), { alt: scene.alt, src: this.layoutOf(scene).src });
    // Undecoded, it would appear a moment after its overlay. That is better than never.
    await image.decode().catch(() => {});
    this.scenes.set(key, { ...scene, image });
  }

  show(frame) {
    if (frame === this.shown) return;
    this.shown = frame;
    this.error.textContent = frame.error ?? "";
    this.error.hidden = !frame.error;
    this.sentence.textContent = frame.text ?? "This setting could not be drawn.";
    const scene = this.scenes.get(frame.scene);
    if (scene && scene !== this.scene) this.stage(scene, frame.layers.length);
    [...this.svg.children].forEach((group, i) => {
      const layer = frame.layers?.[i] ?? "";
      if (group.layer !== layer) group.innerHTML = group.layer = layer;
    });
  }

  stage(scene, layers) {
    this.scene?.image.remove();
    this.scene = scene;
    this.el.classList.add("lessonlib-staged");
    this.box.prepend(scene.image);
    this.svg.innerHTML = "<g></g>".repeat(layers);
    this.pad.hidden = !scene.drag;
    this.layOut();
  }

  layOut() {
    const { src, size, box, transforms = [] } = this.layoutOf(this.scene);
    if (this.scene.image.getAttribute("src") !== src) this.scene.image.src = src;
    this.svg.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    [...this.svg.children].forEach((group, i) => group.setAttribute("transform", transforms[i] ?? ""));
    const [left, bottom, width, height] = (box ?? []).map((n) => `${100 * n}%`);
    Object.assign(this.pad.style, { left, bottom, width, height });
  }
}
