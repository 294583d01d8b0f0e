// Called again with the same elements whenever the data changes, so handlers are assigned rather than added.
export default function ({ parentElement, data, setStateValue }) {
  const [picture, marker] = parentElement.querySelector(".stage").children;
  const SMALLEST_BOX = 0.01;
  if (picture.src !== data.picture) picture.src = data.picture;
  picture.alt = data.label;
  picture.className = `for-${data.shape}`;
  marker.className = data.shape;

  const clamp = (value) => Math.min(1, Math.max(0, value));
  const pointOf = (event) => {
    const { left, top, width, height } = picture.getBoundingClientRect();
    return [clamp((event.clientX - left) / width), clamp((event.clientY - top) / height)];
  };
  const boxTo = (event) => {
    const [[x, y], [startX, startY]] = [pointOf(event), picture.dragStart];
    return [Math.min(x, startX), Math.min(y, startY), Math.max(x, startX), Math.max(y, startY)];
  };
  const show = ([left, top, right, bottom]) => {
    const sides = right === undefined ? { left, top } : { left, top, width: right - left, height: bottom - top };
    for (const [side, fraction] of Object.entries(sides)) marker.style[side] = `${100 * fraction}%`;
    marker.hidden = false;
  };

  if (data.shape === "spot") {
    picture.onclick = (event) => {
      show(pointOf(event));
      setStateValue("at", pointOf(event));
    };
    return;
  }
  picture.onpointerdown = (event) => {
    picture.setPointerCapture(event.pointerId);
    picture.dragStart = pointOf(event);
  };
  picture.onpointermove = (event) => picture.dragStart && show(boxTo(event));
  picture.onpointercancel = () => (picture.dragStart = null);
  picture.onpointerup = (event) => {
    if (!picture.dragStart) return;
    const box = boxTo(event);
    picture.dragStart = null;
    marker.hidden = Math.min(box[2] - box[0], box[3] - box[1]) < SMALLEST_BOX;
    setStateValue("at", marker.hidden ? null : box);
  };
}
