// Centres are fractions of a picture, so that one zoom suits two pictures of any size.
const MOST_ZOOM = 12;
const STEP = 0.15; // of the view, for an arrow key
const GLANCE_MS = 600; // no answer is taken so soon after a pair has been replaced unasked
const UNSEEN = "That key was not counted: the pair had not been on show yet.";

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // a string becomes text, never markup
  return made;
};

// A copy in which the darkest and the brightest fiftieth are black and white.
function stretched(image) {
  const copy = element("canvas", { width: image.naturalWidth, height: image.naturalHeight });
  const context = copy.getContext("2d", { willReadFrequently: true });
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, copy.width, copy.height);
  const { data } = pixels;
  const greens = Uint8Array.from({ length: Math.ceil(data.length / 148) }, (_, at) => data[148 * at + 1]).sort();
  const [dark, middle, bright] = [0.02, 0.5, 0.98].map((share) => greens[Math.floor(share * greens.length)]);
  const share = (value) => clamp((value - dark) / Math.max(1, bright - dark), 0, 1);
  const gamma = Math.log(0.5) / Math.log(clamp(share(middle), 0.15, 0.85));
  const table = Uint8Array.from({ length: 256 }, (_, value) => 255 * share(value) ** gamma);
  for (let at = 0; at < data.length; at++) data[at] = table[data[at]];
  context.putImageData(pixels, 0, 0);
  return copy;
}

class Viewer {
  pending = []; // presses that Python has not taken yet
  pair = null;
  chosen = [null, null]; // picture ids
  images = new Map();
  heat = false;
  contrast = false;
  warning = "";
  replacedAt = -Infinity;
  listening = new AbortController();

  constructor(root, data) {
    Object.assign(this, { root, data, serial: data.taken, sections: [...root.querySelectorAll("section")] });
    const arrow = (x, y) => (event) => this.pan(x * STEP, y * STEP, event.shiftKey);
    this.tools = {
      h: () => ((this.heat = !this.heat), this.send()),
      e: () => (this.contrast = !this.contrast),
      "+": () => this.zoomBy(1.5),
      "=": () => this.zoomBy(1.5),
      "-": () => this.zoomBy(1 / 1.5),
      0: () => this.whole(),
      q: () => this.turn(0),
      w: () => this.turn(1),
      arrowleft: arrow(-1, 0),
      arrowright: arrow(1, 0),
      arrowup: arrow(0, -1),
      arrowdown: arrow(0, 1),
    };
    this.whole();
    this.listen();
    root.focus({ preventScroll: true });
  }

  listen() {
    const on = (target, type, handle) =>
      target.addEventListener(
        type,
        (event) => this.root.isConnected && handle(event) !== false && this.refresh(),
        { signal: this.listening.signal, capture: true, passive: false },
      );
    on(window, "keydown", (event) => this.keyDown(event));
    on(window, "beforeunload", (event) => this.pending.length && event.preventDefault());
    on(this.root, "click", (event) => {
      const { key, side, picture } = event.target.closest("button, img")?.dataset ?? {};
      if (key) this.act(key, event);
      if (picture) this.choose(Number(side), Number(picture));
      if (event.detail) this.root.focus({ preventScroll: true }); // or Enter would press that button again
    });
    for (const canvas of this.root.querySelectorAll("canvas")) {
      on(canvas, "pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
      on(canvas, "pointermove", (event) => {
        if (!event.buttons || !canvas.drawn) return false;
        const [width, height] = canvas.drawn.map((length) => length / this.zoom);
        this.pan(-event.movementX / width, -event.movementY / height, event.shiftKey);
      });
      on(canvas, "wheel", (event) => {
        if (!canvas.drawn) return false;
        event.preventDefault();
        const before = this.zoom;
        this.zoomBy(Math.exp(-clamp(event.deltaY, -100, 100) / (event.ctrlKey ? 100 : 400)));
        const offsets = [event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2];
        this.pan(...offsets.map((offset, axis) => (offset / canvas.drawn[axis]) * (this.zoom - before)));
      });
    }
    new ResizeObserver(() => this.refresh()).observe(this.root);
  }

  keyDown(event) {
    const key = event.key.toLowerCase();
    const target = event.composedPath()[0];
    const dialog = target.closest?.("[role=dialog]");
    if (dialog && !dialog.contains(this.root.getRootNode().host)) return false;
    const typing = "input:not([type=checkbox], [type=radio]), textarea, select, [role=listbox]";
    if (target.closest?.(typing) || event.altKey) return false;
    if ((event.ctrlKey || event.metaKey) && !this.answer(key)?.undoes) return false;
    if (key === "r" || key === "c") event.stopPropagation(); // Streamlit's own keys
    if (!this.answer(key) && !Object.hasOwn(this.tools, key)) return false;
    event.preventDefault();
    event.stopPropagation();
    // A key that is held down must not answer one pair after another.
    if (!event.repeat || !this.answer(key)) this.act(key, event);
  }

  answer(key) {
    return this.data.keys.find((each) => each.key.toLowerCase() === key);
  }

  act(key, event) {
    const answer = this.answer(key);
    if (answer) this.press(answer);
    else this.tools[key](event);
  }

  // Talking to Python

  press({ key, stays, undoes }) {
    if (!undoes && (!this.ready || performance.now() - this.replacedAt < GLANCE_MS)) {
      this.warning = UNSEEN;
      return;
    }
    if (this.pair?.without.includes(key)) return;
    const lead = undoes && this.pending.length ? null : this.pair?.leads[key];
    const next = stays ? this.pair : (this.data.pairs.find(({ id }) => id === lead) ?? null);
    const [left = null, right = null] = [0, 1].map((side) => this.picture(side)?.id);
    this.pending.push({ serial: ++this.serial, key, pair: this.pair?.id ?? null, left, right, landed: next?.id ?? null });
    this.warning = "";
    this.show(next);
    requestAnimationFrame(() => setTimeout(() => this.send())); // once the next pair is drawn
  }

  send() {
    this.setStateValue("request", { presses: [...this.pending], heat: this.heat });
  }

  receive(data, setStateValue) {
    Object.assign(this, { data, setStateValue });
    this.pending = this.pending.filter(({ serial }) => serial > data.taken);
    const kept = data.pairs.find(({ id }) => id === this.pair?.id) ?? this.pair;
    const next = this.pending.length ? kept : (data.pairs[0] ?? null);
    if (this.pair && next?.id !== this.pair.id) this.replacedAt = performance.now();
    this.show(next);
    const urls = [next ?? [], data.pairs]
      .flat()
      .flatMap(({ sides, heatmaps }) => [...sides.flat().map(({ url }) => url), ...heatmaps]);
    this.images = new Map([...new Set(urls)].map((url) => [url, this.images.get(url) ?? this.load(url)]));
    if (this.drawnKeys !== (this.drawnKeys = JSON.stringify(data.keys))) this.addButtons();
    this.refresh();
  }

  load(url) {
    const image = element("img", { src: `.${url}` });
    image.decode().then(
      () => this.refresh(),
      () => this.images.delete(url), // asked for again with the next data
    );
    return image;
  }

  loaded(url) {
    const image = this.images.get(url);
    return image?.complete && image.naturalWidth ? image : null;
  }

  get ready() {
    return Boolean(this.pair) && [0, 1].every((side) => !this.picture(side) || this.loaded(this.picture(side).url));
  }

  // What is on show

  show(pair) {
    if (pair?.id !== this.pair?.id) {
      this.chosen = [null, null];
      this.whole();
    }
    this.pair = pair;
  }

  picture(side) {
    const pictures = this.pair?.sides[side] ?? [];
    return pictures.find(({ id }) => id === this.chosen[side]) ?? pictures[0];
  }

  turn(side) {
    const pictures = this.pair?.sides[side] ?? [];
    if (pictures.length) this.choose(side, pictures[(pictures.indexOf(this.picture(side)) + 1) % pictures.length].id);
  }

  choose(side, id) {
    this.chosen[side] = id;
    this.chosen[1 - side] = this.picture(side).partner ?? this.chosen[1 - side];
  }

  whole() {
    Object.assign(this, { zoom: 1, centre: [0.5, 0.5], shift: [0, 0] });
  }

  zoomBy(factor) {
    this.zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    this.pan(0, 0);
  }

  pan(x, y, rightOnly) {
    const moved = (point, ...limits) => point.map((at, axis) => clamp(at + [x, y][axis] / this.zoom, ...limits));
    if (rightOnly) this.shift = moved(this.shift, -1, 1);
    else this.centre = moved(this.centre, 0.5 / this.zoom, 1 - 0.5 / this.zoom);
  }

  // Drawing

  addButtons() {
    const button = ({ key, label, primary }) => {
      const made = element("button", { className: primary ? "primary" : "" }, label, " ");
      made.append(element("kbd", {}, key.toUpperCase()));
      made.dataset.key = key.toLowerCase();
      return made;
    };
    const buttons = (name) => this.data.keys.filter(({ group }) => group === name).map(button);
    const groups = [...new Set(this.data.keys.map(({ group }) => group))].filter(Boolean);
    this.root.querySelector(".answers").replaceChildren(...buttons(""));
    this.root
      .querySelector(".groups")
      .replaceChildren(...groups.map((name) => element("span", { className: "group" }, name, ...buttons(name))));
  }

  refresh() {
    const { root, pair } = this;
    const heated = this.heat && [0, 1].every((side) => this.picture(side) === pair?.sides[side][0]);
    const heatmaps = heated ? (pair?.heatmaps ?? []).map((url) => this.loaded(url)) : [];
    root.classList.toggle("contrast", this.contrast && !heatmaps[0]);
    this.sections.forEach((section, side) => this.drawSide(section, side, heatmaps[side]));
    const lit = [this.heat && "h", this.contrast && "e", ...(this.picture(0)?.lit ?? [])];
    for (const button of root.querySelectorAll("button")) {
      const answer = this.answer(button.dataset.key);
      button.setAttribute("aria-pressed", lit.includes(button.dataset.key));
      button.disabled = Boolean(answer && (pair ? pair.without.includes(answer.key) : !answer.undoes));
    }
    const heatNote = heated ? "The heatmap is being worked out…" : "The heatmap is for the first photo of each side.";
    const lacksHeat = this.heat && this.picture(1) && !heatmaps[0];
    const notice = this.pending.length ? (pair ? "" : "Saving…") : this.data.notice;
    root.querySelector(".notice").textContent = [this.warning, notice, lacksHeat && heatNote].filter(Boolean).join(" ");
    root.setAttribute("aria-busy", !this.ready);
    Object.assign(root.dataset, { pair: this.ready ? pair.id : "", pending: this.pending.length });
  }

  drawSide(section, side, heatmap) {
    const [title, canvas, caption, strip] = section.children;
    const picture = this.picture(side);
    const pictures = this.pair?.sides[side] ?? [];
    title.textContent = this.pair?.titles[side] ?? "";
    caption.textContent = caption.title = canvas.ariaLabel = picture?.caption ?? "";
    if (strip.listed !== (strip.listed = pictures.map(({ url }) => url).join())) {
      strip.replaceChildren(
        ...(pictures.length > 1 ? pictures : []).map(({ id, url, caption: alt }) => {
          const small = element("img", { src: `.${url}`, alt, draggable: false, decoding: "async" });
          Object.assign(small.dataset, { side, picture: id });
          return small;
        }),
      );
    }
    for (const small of strip.children) small.classList.toggle("chosen", small.dataset.picture === `${picture.id}`);

    const room = [canvas.clientWidth, canvas.clientHeight];
    const image = this.ready && picture && this.loaded(picture.url);
    const view = [room, devicePixelRatio, image?.src, heatmap?.src, this.contrast, this.zoom, this.centre, this.shift];
    if (canvas.view === (canvas.view = view.join())) return;
    [canvas.width, canvas.height] = room.map((length) => Math.round(length * devicePixelRatio));
    canvas.drawn = null;
    if (!image) return;
    const size = [image.naturalWidth, image.naturalHeight];
    canvas.drawn = size.map((length) => length * this.zoom * Math.min(room[0] / size[0], room[1] / size[1]));
    const corner = this.centre.map((at, axis) => room[axis] / 2 - (at + side * this.shift[axis]) * canvas.drawn[axis]);
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.imageSmoothingQuality = "medium";
    const source = heatmap ?? (this.contrast ? (image.stretched ??= stretched(image)) : image);
    context.drawImage(source, ...corner, ...canvas.drawn);
  }
}

// Called again with the same elements whenever the data changes.
export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".viewer");
  if (root.viewer?.data.key !== data.key) {
    window.pairViewer?.listening.abort();
    window.pairViewer = root.viewer = new Viewer(root, data);
  }
  root.viewer.receive(data, setStateValue);
}
