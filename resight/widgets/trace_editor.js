// Called again with the same elements whenever the data changes, so handlers are assigned rather than added.
export default function ({ parentElement, data, setStateValue }) {
  const [view, stage, picture, layer, zoom] = [".window", ".stage", "img", ".pins", "input"].map((selector) =>
    parentElement.querySelector(selector),
  );
  const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const NUDGE = 0.002;
  const clamp = (value) => Math.min(1, Math.max(0, value));
  const apart = ([x, y], [otherX, otherY]) => Math.hypot((x - otherX) * data.aspect, y - otherY);
  const pointOf = (event) => {
    const { left, top, width, height } = stage.getBoundingClientRect();
    return [clamp((event.clientX - left) / width), clamp((event.clientY - top) / height)];
  };
  const send = () => stage.send([...layer.children].map((pin) => pin.point));
  const place = (pin, point) => {
    pin.point = point;
    [pin.style.left, pin.style.top] = point.map((fraction) => `${100 * fraction}%`);
  };
  const remove = (pin) => {
    if (!pin.previousSibling || !pin.nextSibling) return;
    pin.remove();
    send();
  };
  const newPin = (point, name) => {
    const pin = document.createElement("button");
    pin.ariaLabel = name;
    place(pin, point);
    pin.onpointerdown = (event) => {
      pin.setPointerCapture(event.pointerId);
      pin.grabbed = [event.clientX, event.clientY];
    };
    pin.onpointermove = (event) => {
      if (!pin.grabbed) return;
      pin.moved ||= Math.hypot(event.clientX - pin.grabbed[0], event.clientY - pin.grabbed[1]) > 2;
      if (pin.moved) place(pin, pointOf(event));
    };
    pin.onpointerup = pin.onpointercancel = () => {
      if (pin.moved) send();
      pin.grabbed = pin.moved = null;
    };
    pin.ondblclick = () => remove(pin);
    pin.onkeydown = (event) => {
      if (event.key === "Delete" || event.key === "Backspace") remove(pin);
      if (!NUDGES[event.key]) return;
      event.preventDefault();
      place(pin, pin.point.map((value, axis) => clamp(value + NUDGE * NUDGES[event.key][axis])));
    };
    pin.onkeyup = (event) => NUDGES[event.key] && send();
    return pin;
  };

  stage.send = (pins) => setStateValue("pins", pins);
  if (stage.key !== data.key) {
    stage.key = data.key;
    stage.style.setProperty("--aspect", data.aspect);
    picture.src = data.url;
    const nameOf = (at) => (at === 0 ? "Tip" : at === data.pins.length - 1 ? "Base" : "Waypoint");
    layer.replaceChildren(...data.pins.map((point, at) => newPin(point, nameOf(at))));
  }
  for (const line of stage.querySelectorAll("polyline")) line.setAttribute("points", data.line.join(" "));

  // A new waypoint goes between the two pins for which it is the smallest detour.
  stage.onclick = (event) => {
    const [point, pins] = [pointOf(event), [...layer.children]];
    if (pins.includes(event.target) || pins.length >= data.mostPins) return;
    const detour = ({ point: end, previousSibling: { point: start } }) =>
      apart(start, point) + apart(point, end) - apart(start, end);
    const next = pins.slice(1).reduce((best, pin) => (detour(pin) < detour(best) ? pin : best));
    next.before(newPin(point, "Waypoint"));
    send();
  };
  zoom.oninput = () => {
    stage.style.setProperty("--zoom", zoom.value);
    const [x, y] = data.line[data.line.length >> 1];
    view.scrollTo(x * stage.offsetWidth - view.clientWidth / 2, y * stage.offsetHeight - view.clientHeight / 2);
  };
}
