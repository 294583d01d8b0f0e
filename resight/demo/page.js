// Runs once for each panel of markup.py's HTML. Gradio supplies `element`, `trigger` and `watch`.
const VIEWS = ["candidate", "spot", "compared-spot", "paint", "show"]; // these need no new match
const YELLOW = [255, 214, 10];
const find = (selector) => element.querySelector(selector);
const atDemo = (address) => `${window.gradio_config.root.replace(/\/$/, "")}/${address}`;

const fractionsOf = (event, target) => {
  const { left, top, width, height } = target.getBoundingClientRect();
  return { x: (event.clientX - left) / width, y: (event.clientY - top) / height };
};

const recolour = (canvas, colourOf) => {
  const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  for (let at = 0; at < pixels.data.length; at += 4) pixels.data.set(colourOf(pixels.data, at), at);
  return pixels;
};

const paintedMask = (canvas) => {
  const mask = Object.assign(document.createElement("canvas"), { width: canvas.width, height: canvas.height });
  const pixels = recolour(canvas, (data, at) => [data[at + 3], data[at + 3], data[at + 3], 255]);
  mask.getContext("2d").putImageData(pixels, 0, 0);
  return mask.toDataURL("image/png");
};

const startPainter = async (canvas) => {
  const mask = Object.assign(new Image(), { src: canvas.dataset.mask });
  await mask.decode();
  Object.assign(canvas, { width: mask.width, height: mask.height });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.drawImage(mask, 0, 0);
  pen.putImageData(recolour(canvas, (data, at) => [...YELLOW, data[at]]), 0, 0);
  let last = null;
  const strokeTo = (event) => {
    const { x, y } = fractionsOf(event, canvas);
    const point = [x * canvas.width, y * canvas.height];
    Object.assign(pen, {
      globalCompositeOperation: find("[value=erase]").checked ? "destination-out" : "source-over",
      lineWidth: (find("[name=brush]").value / 100) * Math.max(canvas.width, canvas.height),
      lineCap: "round",
      strokeStyle: `rgb(${YELLOW})`,
    });
    pen.beginPath();
    pen.moveTo(...(last ?? point));
    pen.lineTo(point[0] + 0.01, point[1]);
    pen.stroke();
    last = point;
  };
  canvas.onpointerdown = (event) => (canvas.setPointerCapture(event.pointerId), strokeTo(event));
  canvas.onpointermove = (event) => last && strokeTo(event);
  canvas.onpointerup = canvas.onpointercancel = () => (last = null);
  canvas.classList.add("ready");
};

// The address works only once, so the file is kept here, where the link can be clicked again.
const fetchDownload = async (link) => {
  const response = await fetch(atDemo(link.dataset.fetch));
  if (!response.ok) return;
  link.href = URL.createObjectURL(await response.blob());
  link.click();
};

element.addEventListener("click", (event) => {
  const control = event.target.closest("[data-do]");
  if (!control) return;
  const data = { ...control.dataset, ...fractionsOf(event, control) };
  for (const box of element.querySelectorAll("input[type=text]")) data[box.name] = box.value;
  if (data.do === "mask") data.mask = paintedMask(find("canvas"));
  trigger(VIEWS.includes(data.do) ? "select" : "submit", data);
});

let shownTitle = null;
watch("value", () => {
  for (const box of element.querySelectorAll("[name=name]")) box.value = box.getAttribute("value");
  if (find("canvas")) startPainter(find("canvas"));
  if (find("[data-fetch]")) fetchDownload(find("[data-fetch]"));
  const title = find("h2");
  if (title && title.textContent !== shownTitle && !element.closest("#gallery")) {
    title.scrollIntoView({ behavior: "smooth" }); // on a phone, a result starts below the fold
  }
  shownTitle = title?.textContent;
  if (find("[data-leave]")) {
    const address = atDemo(find("[data-leave]").dataset.leave);
    window.onpagehide = (event) => event.persisted || navigator.sendBeacon(address);
    // Just before its file dialog opens, this asks a phone for its camera instead.
    const useCamera = ({ target }) => target.accept?.startsWith("image") && target.setAttribute("capture", "environment");
    document.addEventListener("click", useCamera, true);
  }
});
