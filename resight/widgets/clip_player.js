// Called again with the same elements whenever the data changes, so handlers are assigned rather than added.
export default function ({ parentElement, data, setTriggerValue }) {
  const [stage, video, boxes, timeline] = [".stage", "video", ".boxes", ".timeline"].map((selector) =>
    parentElement.querySelector(selector),
  );
  const percent = (fraction) => `${100 * fraction}%`;
  const clock = (time) => `${Math.floor(time / 60)}:${String(Math.floor(time % 60)).padStart(2, "0")}`;
  const startOf = (track) => track.path[0][0];
  const endOf = (track) => track.path.at(-1)[0];
  const element = (tag, className, ...children) => {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children); // a string becomes text, never markup
    return made;
  };
  const boxAt = ({ path }, time) => {
    const next = path.findIndex(([at]) => at > time);
    if (next <= 0) return path.at(next).slice(1);
    const [before, after] = path.slice(next - 1, next + 1);
    const share = (time - before[0]) / (after[0] - before[0]);
    return before.map((value, at) => value + share * (after[at] - value)).slice(1);
  };

  if (video.getAttribute("src") !== `.${data.url}`) video.src = `.${data.url}`;
  stage.style.setProperty("--aspect", data.size[0] / data.size[1]);

  const marks = data.tracks.map((track) => {
    const box = element("div", "box", element("span", "name", track.text));
    const bar = element("span", "bar");
    const lane = element("span", "lane", bar);
    const row = element("button", "row", element("span", "name", track.text), lane);
    bar.style.left = percent(startOf(track) / data.seconds);
    bar.style.width = percent((endOf(track) - startOf(track)) / data.seconds);
    row.title = `${track.text}, ${clock(startOf(track))} to ${clock(endOf(track))}`;
    row.setAttribute("aria-pressed", track.number === data.chosen);
    box.classList.toggle("chosen", track.number === data.chosen);
    for (const each of [box, row]) each.style.setProperty("--colour", track.colour);
    row.onclick = (event) => {
      const { left, width } = lane.getBoundingClientRect();
      const clicked = ((event.clientX - left) / width) * data.seconds;
      video.currentTime = clicked >= startOf(track) && clicked <= endOf(track) ? clicked : startOf(track) + 0.002;
      setTriggerValue("track", track.number);
    };
    return { track, box, row };
  });
  const scale = element("span", "scale", element("span", "", clock(0)), element("span", "", clock(data.seconds)));
  const scrolled = timeline.scrollTop;
  boxes.replaceChildren(...marks.map(({ box }) => box));
  timeline.replaceChildren(element("div", "head", element("b", "", "Who appears when"), scale));
  timeline.append(...marks.map(({ row }) => row));
  timeline.scrollTop = scrolled;

  const inView = (track, time) => time >= startOf(track) - 0.002 && time <= endOf(track) + data.linger;
  const chosen = data.tracks.find((track) => track.number === data.chosen);
  if (chosen && video.paused && video.chosen !== data.chosen && !inView(chosen, video.currentTime)) {
    video.currentTime = startOf(chosen) + 0.002;
  }
  video.chosen = data.chosen;

  const draw = () => {
    const time = video.currentTime;
    timeline.style.setProperty("--now", percent(Math.min(1, time / data.seconds)));
    for (const { track, box } of marks) {
      box.hidden = !inView(track, time);
      if (box.hidden) continue;
      const [x, y, width, height] = boxAt(track, time);
      Object.assign(box.style, { left: percent(x), top: percent(y), width: percent(width), height: percent(height) });
      box.classList.toggle("at-top", y < 0.06);
      box.classList.toggle("at-right", x > 0.7);
    }
    cancelAnimationFrame(video.nextDraw);
    if (!video.paused) video.nextDraw = requestAnimationFrame(draw);
  };
  video.onplay = video.onseeking = video.ontimeupdate = draw;
  draw();
}
