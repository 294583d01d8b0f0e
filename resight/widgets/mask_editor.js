// Positions are in pixels of the photo, and boxes are [x, y, width, height].
const MASK_COLOUR = "#19e6c1";
const OTHERS_COLOUR = "#ffd60a";
const REMOVING_COLOUR = "#ff5a5a";
const LEAST_DRAG = 8; // screen pixels; anything shorter is a click
const MOST_SCALE = 16;
const CLOSE_UP_SHARE = 0.5; // of the area that clicks are otherwise worked out on
const SETTLING_MS = 300;
const DROP_CHANGES = "Your changes to this mask are not saved. Drop them?";
const HINTS = {
  c: "Click adds, right-click takes away, or drag a box around the animal. Scroll to zoom.",
  b: "Drag to paint. The right button erases.",
  e: "Drag to erase.",
  m: "Drag to move the photo. Holding Space does this with any tool.",
};

const area = (box) => box[2] * box[3];
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
const holds = ([x, y, width, height], [px, py]) => px >= x && py >= y && px < x + width && py < y + height;
const boxBetween = ([ax, ay], [bx, by]) =>
  [Math.min(ax, bx), Math.min(ay, by), Math.abs(ax - bx), Math.abs(ay - by)].map(Math.round);

class Editor {
  undone = [];
  tool = "c";
  closeUp = null;
  images = new Map();
  tint = document.createElement("canvas");
  listening = new AbortController();

  constructor(root, data) {
    this.root = root;
    this.canvas = root.querySelector("canvas");
    this.size = root.querySelector("input");
    this.data = data;
    this.steps = [...data.answered.steps];
    this.serial = data.answered.serial;
    this.actions = {
      ...Object.fromEntries(Object.keys(HINTS).map((tool) => [tool, () => (this.tool = tool)])),
      z: () => this.shift(this.steps, this.undone),
      y: () => this.shift(this.undone, this.steps),
      "[": () => (this.size.value = this.size.value / 1.25),
      "]": () => (this.size.value = this.size.value * 1.25),
      "+": () => this.zoom(1.5),
      "=": () => this.zoom(1.5),
      "-": () => this.zoom(1 / 1.5),
      f: () => this.fit(this.data.home),
      w: () => this.fit(this.data.frame),
      h: () => (this.hidden = !this.hidden),
      " ": () => (this.spaceHeld = true),
      arrowleft: () => this.pan(80, 0),
      arrowright: () => this.pan(-80, 0),
      arrowup: () => this.pan(0, 80),
      arrowdown: () => this.pan(0, -80),
    };
    this.addButtons();
    this.fit(data.home);
    this.listen();
    this.canvas.focus({ preventScroll: true });
    requestAnimationFrame(() => root.scrollIntoView({ block: "nearest" }));
  }

  addButtons() {
    const elements = this.data.buttons.map((button) => {
      const element = document.createElement("button");
      element.append(document.createElement("span"), " ", document.createElement("kbd"));
      element.lastChild.textContent = button.key;
      element.dataset.key = button.key.toLowerCase();
      element.classList.toggle("primary", button.primary);
      this.actions[element.dataset.key] = () => this.press(button);
      return element;
    });
    this.root.querySelector(".buttons").replaceChildren(...elements);
  }

  listen() {
    const on = (target, type, handle) =>
      target?.addEventListener(
        type,
        (event) => {
          if (!this.root.isConnected) return;
          handle(event);
          this.refresh();
        },
        { signal: this.listening.signal, capture: true, passive: false },
      );
    on(window, "keydown", (event) => this.keyDown(event));
    on(window, "keyup", (event) => event.key === " " && (this.spaceHeld = false));
    on(window, "beforeunload", (event) => this.steps.length && event.preventDefault());
    on(window, "click", (event) => {
      const leaves = event.target.closest?.("a[data-testid*=Nav]");
      if (!leaves || !this.steps.length || confirm(DROP_CHANGES)) return;
      event.preventDefault();
      event.stopPropagation();
    });
    on(window.navigation, "navigate", (event) => {
      const leaves = event.navigationType === "traverse" && event.cancelable; // Back or Forward
      if (leaves && this.steps.length && !confirm(DROP_CHANGES)) event.preventDefault();
    });
    on(this.root, "click", (event) => {
      this.actions[event.target.closest("button")?.dataset.key]?.();
      if (event.detail) this.canvas.focus({ preventScroll: true }); // or Enter would press that button again
    });
    on(this.canvas, "contextmenu", (event) => event.preventDefault());
    on(this.canvas, "pointerdown", (event) => this.pointerDown(event));
    on(this.canvas, "pointermove", (event) => this.pointerMove(event));
    on(this.canvas, "pointerup", (event) => this.pointerUp(event));
    on(this.canvas, "pointercancel", () => (this.drag = null));
    on(this.canvas, "pointerleave", () => (this.pointer = null));
    on(this.canvas, "wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-clamp(event.deltaY, -100, 100) / (event.ctrlKey ? 100 : 400)), this.pointOf(event));
    });
    new ResizeObserver(() => (this.scale > 0 ? this.refresh() : this.fit(this.data.home))).observe(this.canvas);
  }

  // Talking to Python

  receive(data, setStateValue) {
    Object.assign(this, { data, setStateValue, mask: new Path2D(data.mask), others: new Path2D(data.others) });
    this.images = new Map(data.pictures.map(({ url }) => [url, this.images.get(url) ?? this.load(url)]));
    if (!this.waiting) this.pressed = null;
    this.refresh();
  }

  load(url) {
    return Object.assign(new Image(), { src: `.${url}`, onload: () => this.refresh() });
  }

  get waiting() {
    return this.data.answered.serial < this.serial;
  }

  get ready() {
    return !this.pressed && [...this.images.values()][0]?.complete;
  }

  send() {
    const { steps, closeUp, pressed = null } = this;
    this.setStateValue("request", { serial: ++this.serial, steps: [...steps], closeUp, pressed });
  }

  take(step) {
    this.steps.push({ ...step, id: this.serial });
    this.undone = [];
    this.hidden = false;
    this.send();
  }

  shift(from, to) {
    if (!from.length || !this.ready) return;
    to.push(from.pop());
    this.send();
  }

  press(button) {
    if (!this.ready || (button.needs_change && !this.steps.length)) return;
    if (button.discards && this.steps.length && !confirm(DROP_CHANGES)) return;
    this.pressed = button.key;
    this.send();
  }

  // Keys and pointer

  keyDown(event) {
    const target = event.composedPath()[0];
    let key = event.key.toLowerCase();
    if (target.closest?.("input:not([type=range]), textarea, select, [role=dialog], [role=listbox]")) return;
    if (target.matches?.("button, a, summary") && (key === "enter" || key === " ")) return;
    if ((event.ctrlKey || event.metaKey) && !event.altKey && !["z", "y", "s"].includes(key)) return;
    if (event.altKey && key.startsWith("arrow")) return;
    if (key === "z" && event.shiftKey) key = "y";
    if (key === "backspace") key = "delete";
    if (key === "r") event.stopPropagation(); // Streamlit's own key, beside E
    if (!Object.hasOwn(this.actions, key)) return;
    event.preventDefault();
    event.stopPropagation();
    // A key that is held down must not accept one mask after another.
    if (!event.repeat || !this.data.buttons.some((button) => button.key.toLowerCase() === key)) this.actions[key]();
  }

  pointOf(event) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const offsets = [event.clientX - left - width / 2, event.clientY - top - height / 2];
    return offsets.map((offset, axis) => Math.round((this.centre[axis] + offset / this.scale) * 10) / 10);
  }

  pointerDown(event) {
    if (!this.ready) return;
    this.canvas.setPointerCapture(event.pointerId);
    const tool = this.spaceHeld || event.button === 1 ? "m" : this.tool;
    const adds = tool !== "e" && event.button === 0 && !event.altKey && !event.ctrlKey;
    const kind = { c: "spot", b: "stroke", e: "stroke", m: "move" }[tool];
    this.drag = { kind, adds, points: [this.pointOf(event)], radius: this.size.value / 2 / this.scale };
  }

  pointerMove(event) {
    const { drag } = this;
    const point = (this.pointer = this.pointOf(event));
    if (!drag) return;
    const [dx, dy] = point.map((value, axis) => (value - drag.points[0][axis]) * this.scale);
    if (drag.kind === "move") this.pan(dx, dy);
    else if (drag.kind === "stroke") drag.points.push(point);
    else if (drag.adds) drag.box = Math.min(Math.abs(dx), Math.abs(dy)) > LEAST_DRAG && boxBetween(drag.points[0], point);
  }

  pointerUp(event) {
    this.pointerMove(event);
    const { kind, adds, points, box } = this.drag ?? {};
    if (kind === "stroke") this.take(this.drag);
    else if (box) this.take({ kind: "box", box });
    else if (kind === "spot" && holds(this.data.frame, points[0])) {
      this.take({ kind, at: points[0], adds, closeUp: this.closeUp });
    }
    this.drag = null;
  }

  // The view

  scaleFor(box) {
    return Math.min(this.canvas.clientWidth / box[2], this.canvas.clientHeight / box[3], MOST_SCALE);
  }

  fit(box) {
    this.look([box[0] + box[2] / 2, box[1] + box[3] / 2], this.scaleFor(box));
  }

  zoom(factor, fixed = this.pointer ?? this.centre) {
    const scale = clamp(this.scale * factor, this.scaleFor(this.data.frame), MOST_SCALE);
    this.look(fixed.map((value, axis) => value + ((this.centre[axis] - value) * this.scale) / scale), scale);
  }

  pan(...shifts) {
    this.look(shifts.map((shift, axis) => this.centre[axis] - shift / this.scale), this.scale);
  }

  look(centre, scale) {
    this.centre = centre.map((value, axis) => clamp(value, 0, this.data.frame[2 + axis]));
    this.scale = scale;
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.askForCloseUp(), SETTLING_MS);
    this.refresh();
  }

  // A close-up gets a sharper picture and finer clicks.
  askForCloseUp() {
    const { frame, home } = this.data;
    const reach = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) => side / 2 / this.scale);
    const corner = (sign) => reach.map((far, axis) => clamp(this.centre[axis] + sign * far, 0, frame[2 + axis]));
    const seen = boxBetween(corner(-1), corner(1));
    const close = area(seen) > 0 && area(seen) < CLOSE_UP_SHARE * area(holds(home, this.centre) ? home : frame);
    const closeUp = close ? seen : null;
    if (String(closeUp) === String(this.closeUp) || this.pressed || !this.root.isConnected) return;
    this.closeUp = closeUp;
    this.send();
    this.refresh();
  }

  // Drawing

  refresh() {
    this.frameAsked ??= requestAnimationFrame(() => {
      this.frameAsked = null;
      this.draw();
      this.showControls();
    });
  }

  showControls() {
    const { root, steps, tool } = this;
    const control = (key) => root.querySelector(`[data-key="${key.toLowerCase()}"]`);
    for (const each of Object.keys(HINTS)) control(each).ariaPressed = each === tool;
    control("h").ariaPressed = Boolean(this.hidden);
    control("z").disabled = !steps.length;
    control("y").disabled = !this.undone.length;
    for (const button of this.data.buttons) {
      control(button.key).firstChild.textContent = (steps.length && button.label_if_changed) || button.label;
      control(button.key).disabled = !this.ready || (button.needs_change && !steps.length);
    }
    const [hint, text] = [root.querySelector(".hint"), this.waiting ? "Working…" : HINTS[tool]];
    if (hint.textContent !== text) hint.textContent = text;
    this.canvas.style.cursor = tool === "m" || this.spaceHeld ? "grab" : "crosshair";
    root.ariaBusy = this.waiting || !this.ready;
    root.dataset.steps = this.data.answered.steps.length;
  }

  cleared(canvas) {
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) =>
      Math.max(1, Math.round(side * devicePixelRatio)),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const [pen, scale] = [canvas.getContext("2d"), this.scale * devicePixelRatio];
    pen.reset();
    pen.setTransform(scale, 0, 0, scale, width / 2 - this.centre[0] * scale, height / 2 - this.centre[1] * scale);
    return Object.assign(pen, { lineCap: "round", lineJoin: "round" });
  }

  draw() {
    const pen = this.cleared(this.canvas);
    for (const { url, box } of this.data.pictures) {
      if (this.images.get(url)?.naturalWidth) pen.drawImage(this.images.get(url), ...box);
    }
    const outline = (path, colour) => {
      Object.assign(pen, { strokeStyle: "#000a", lineWidth: 3.5 / this.scale }).stroke(path);
      Object.assign(pen, { strokeStyle: colour, lineWidth: 1.5 / this.scale }).stroke(path);
    };
    const circle = (centre, radius) => {
      const path = new Path2D();
      path.arc(...centre, radius / this.scale, 0, 2 * Math.PI);
      return path;
    };
    if (!this.hidden) {
      this.drawTint(pen);
      outline(this.others, OTHERS_COLOUR);
      outline(this.mask, MASK_COLOUR);
      for (const { at, adds } of this.steps.filter((step) => step.kind === "spot")) {
        Object.assign(pen, { fillStyle: adds ? MASK_COLOUR : REMOVING_COLOUR }).fill(circle(at, 5));
        outline(circle(at, 5), "#fff");
      }
    }
    if (this.drag?.box) {
      const path = new Path2D();
      path.rect(...this.drag.box);
      outline(path, "#fff");
    }
    if (this.pointer && "be".includes(this.tool)) outline(circle(this.pointer, this.size.value / 2), "#fff");
  }

  // The mask, with the strokes that Python has not answered yet.
  drawTint(onto) {
    const pen = Object.assign(this.cleared(this.tint), { fillStyle: MASK_COLOUR, strokeStyle: MASK_COLOUR });
    pen.fill(this.mask, "evenodd");
    const answered = new Set(this.data.answered.steps.map((step) => step.id));
    for (const step of [...this.steps, this.drag]) {
      if (step?.kind !== "stroke" || answered.has(step.id)) continue;
      pen.globalCompositeOperation = step.adds ? "source-over" : "destination-out";
      pen.lineWidth = 2 * step.radius;
      pen.stroke(new Path2D(`M${step.points[0]} ${step.points.join(" ")}`));
    }
    onto.save();
    onto.resetTransform();
    onto.globalAlpha = 0.28;
    onto.drawImage(this.tint, 0, 0);
    onto.restore();
  }
}

// Called again with the same elements whenever the data changes. Only the newest editor listens to the keys.
export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".editor");
  if (root.editor?.data.key !== data.key) {
    window.maskEditor?.listening.abort();
    window.maskEditor = root.editor = new Editor(root, data);
  }
  root.editor.receive(data, setStateValue);
}
