// Plays the pictures and the words that gui/export/web/page.py made. It works nothing out.
const byId = (id) => document.getElementById(id);
const [narrow, dark, calm] = [
  "max-width: 700px", "prefers-color-scheme: dark", "prefers-reduced-motion: reduce",
].map((query) => matchMedia(`(${query})`));
const STEP_MS = 800, GLIDE_MS = 550, NUMBER = /-?\d+\.?\d*(?:e[-+]?\d+)?/g;

const packed = Uint8Array.from(atob(byId("record").textContent), (c) => c.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
const { words, chapters, styles, shapes, pictures } = await new Response(unpacked).json();

let chapter = chapters[0], position = chapter.first, timer = null;
const answers = new Map();  // For a chapter: the choice, and whether it was right.
const look = () => 2 * narrow.matches + dark.matches;
const isAsking = () => Boolean(chapter.asking) && !answers.has(chapter);

// Pictures

function html(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** An <svg>, with a list of its `marks`. */
function draw(number, label = "") {
  const [width, height, ...pairs] = pictures[look()][number];
  const picture = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label });
  picture.marks = [];
  let holder = picture, lastClip = "";
  for (let i = 0; i < pairs.length; i += 2) {
    const { clip, ...style } = styles[pairs[i]], [tag, geometry, content] = shapes[pairs[i + 1]];
    if (clip !== lastClip) {  // An inner <svg> cuts off whatever leaves it.
      const [x, y, width, height] = (lastClip = clip).split(" ");
      holder = clip ? picture.appendChild(svg("svg", { x, y, width, height, viewBox: clip })) : picture;
    }
    const element = holder.appendChild(svg(tag, { ...style, ...geometry }));
    if (tag === "image") {
      element.setAttribute("href", content);
      element.setAttribute("preserveAspectRatio", "none");
    } else if (tag === "text") {
      element.textContent = content;
      element.setAttribute("lengthAdjust", "spacingAndGlyphs");
    }
    picture.marks.push({ element, tag, geometry, shape: pairs[i + 1], kind: `${tag} ${pairs[i]} ${content}` });
  }
  return picture;
}

/** Pairs of marks that are one thing in two places: those that look alike, and are as many. */
function movers(before, after) {
  const [from, to] = [[before, after], [after, before]].map(([own, other]) => {
    const still = new Set(other.marks.map((mark) => mark.shape)), kinds = new Map();
    for (const mark of own.marks) {
      if (still.has(mark.shape) || mark.tag === "path" || mark.tag === "image") continue;
      kinds.set(mark.kind, [...(kinds.get(mark.kind) ?? []), mark]);
    }
    return kinds;
  });
  return [...to].flatMap(([kind, marks]) =>
    from.get(kind)?.length === marks.length ? marks.map((mark, i) => [from.get(kind)[i], mark]) : []);
}

/** The numbers of an attribute on their way. The end of a line that grows starts at its old end. */
function between(from, to, share, canGrow) {
  const [a, b] = [from, to].map((text) => (text.match(NUMBER) ?? []).map(Number));
  if (a.length !== b.length && !canGrow) return null;
  const at = (list, i) => list[i] ?? list[list.length - 2 + (i % 2)];
  return Array.from(a.length > b.length ? a : b, (_, i) => at(a, i) + share * (at(b, i) - at(a, i))).join(" ");
}

/** The old picture fades out over the new one, while the movers travel in both. */
function glide(before, after) {
  const pairs = movers(before, after), began = performance.now();
  before.classList.add("fading");
  after.after(before);
  (function frame() {
    const done = before.isConnected ? Math.min((performance.now() - began) / GLIDE_MS, 1) : 1;
    const share = 1 - (1 - done) ** 2;
    before.style.opacity = 1 - share;
    for (const [old, mark] of pairs) {
      for (const [name, end] of Object.entries(mark.geometry)) {
        const now = done < 1 ? between(old.geometry[name] ?? end, end, share, mark.tag === "polyline") : end;
        if (now !== null) for (const each of [old, mark]) each.element.setAttribute(name, now);
      }
    }
    if (done < 1) requestAnimationFrame(frame);
    else before.remove();
  })();
}

// The page

function showPane(holder, pane, glides) {
  const part = (name) => holder.querySelector(`.${name}`);
  for (const name of ["title", "heading", "stop", "sentence", "remarks", "note"]) {
    part(name).textContent = pane[name] ?? "";
  }
  const caption = part("caption");  // Within a run it never shrinks, so the picture holds still.
  caption.hidden = !pane.heading;
  caption.style.minHeight = glides ? `${caption.getBoundingClientRect().height}px` : "";
  part("readouts").replaceChildren(...(pane.readouts ?? []).map(([name, value, change]) => {
    const readout = html("div");
    readout.append(html("small", name), html("b", value), html("small", change));
    return readout;
  }));
  for (const name of ["beside", "under"]) part(name).replaceChildren();
  for (const { title, words, picture, under, wide } of pane.cards ?? []) {
    const card = part(under ? "under" : "beside").appendChild(html("div", "", wide ? "card wide" : "card"));
    card.append(html("h3", title), draw(picture, words));
  }
  const before = holder.picture, after = (holder.picture = draw(pane.picture, pane.heading));
  part("picture").replaceChildren(after);
  if (before && glides && !calm.matches) glide(before, after);
}

function showLesson(lesson) {
  const given = answers.get(chapter), isOpen = isAsking();
  for (const name of ["title", "text", "question", "count"]) byId(name).textContent = lesson[name];
  byId("name").textContent = isOpen ? words.prediction : document.title;  // A title can give it away.
  byId("then").textContent = isOpen ? "" : lesson.then;
  byId("verdict").textContent = words[given?.verdict] ?? "";
  byId("verdict").className = given?.verdict ?? "";
  byId("show_me").hidden = !isOpen;
  byId("previous").disabled = chapter === chapters[0];
  byId("next").disabled = chapter === chapters.at(-1);
  byId("choices").replaceChildren(...lesson.choices.map((text, choice) => {
    const verdict = lesson.right.includes(choice) ? "right" : "wrong";
    const isMarked = given && (verdict === "right" || given.choice === choice);
    const button = html("button", text, isMarked ? verdict : "");
    return Object.assign(button, { disabled: !isOpen, onclick: () => answer({ choice, verdict }) });
  }));
  if (given?.guess && given.look >> 1 === look() >> 1) {  // The other width has other pixels.
    const d = `M${given.guess}m-7,-7l14,14m0,-14l-14,14`;
    byId("panes").firstChild.picture.append(svg("path", { d, class: "guess" }));
  }
}

function show(glides = true) {
  const isOpen = isAsking(), step = isOpen ? chapter.asking : chapter.steps[position];
  const panes = byId("panes"), last = chapter.steps.length - 1;
  if (panes.children.length !== step.panes.length) {
    panes.replaceChildren(...step.panes.map(() => byId("pane").content.firstElementChild.cloneNode(true)));
  }
  step.panes.forEach((pane, place) => showPane(panes.children[place], pane, glides));
  panes.classList.toggle("is-asked", Boolean(step.targets?.[look()]));
  byId("lesson").hidden = !chapter.lesson;
  if (chapter.lesson) showLesson(chapter.lesson);
  byId("thinned").textContent = (!isOpen && chapter.thinned) || "";
  byId("transport").hidden = last === 0;
  byId("step").textContent = step.next;
  for (const id of ["reset", "back"]) byId(id).disabled = isOpen || position === 0;
  for (const id of ["step", "finish"]) byId(id).disabled = isOpen || position === last;
  byId("play").disabled = byId("timeline").disabled = isOpen;
  Object.assign(byId("timeline"), { max: last, value: isOpen ? 0 : position });
  byId("timeline").setAttribute("aria-valuetext", step.panes[0].heading ?? "");
}

function seek(wanted) {
  wanted = Math.max(Math.min(wanted, chapter.steps.length - 1), 0);
  if (wanted === position || isAsking()) return;
  position = wanted;
  show();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = words.play;
}

function play() {
  if (timer) return pause();
  if (isAsking()) return;
  const isAtEnd = () => position === chapter.steps.length - 1;
  const advance = () => {
    seek(isAtEnd() ? 0 : position + 1);
    if (isAtEnd()) pause();
  };
  timer = setInterval(advance, STEP_MS);
  byId("play").textContent = words.pause;
  advance();
}

function answer(given) {
  answers.set(chapter, given);
  show();
}

function turn(by) {
  const next = chapters[chapters.indexOf(chapter) + by];
  if (!next) return;
  [chapter, position] = [next, next.first];
  show(false);
  for (const part of [byId("lesson"), byId("lesson").parentNode]) part.scrollTop = 0;
}

const paused = (act) => () => (pause(), act());
const commands = {
  reset: paused(() => seek(0)),
  back: paused(() => seek(position - 1)),
  step: paused(() => seek(position + 1)),
  finish: paused(() => seek(Infinity)),
  previous: paused(() => turn(-1)),
  next: paused(() => turn(1)),
  show_me: () => answer({}),
  play,
};
for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
byId("timeline").oninput = paused(() => seek(byId("timeline").valueAsNumber));

/** A presenter has only the clicker, so it reveals an answer, steps, and turns the page. */
function clickOn() {
  if (isAsking()) answer({});
  else if (chapter.asking || position === chapter.steps.length - 1) commands.next();
  else commands.step();
}

const keys = {
  ArrowRight: commands.step, ArrowLeft: commands.back, Home: commands.reset, End: commands.finish,
  PageDown: clickOn, PageUp: () => (position && !isAsking() ? commands.back : commands.previous)(), " ": play,
};
document.onkeydown = (event) => {
  const pressesButton = event.key === " " && event.target.matches("button:enabled");
  if (!keys[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
};

byId("panes").onclick = (event) => {
  const target = isAsking() && chapter.asking.targets[look()], { picture } = byId("panes").firstChild;
  if (!target || !picture.contains(event.target)) return;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
  const miss = Math.hypot(...target.gauge.map(([a, b]) => a * (x - target.at[0]) + b * (y - target.at[1])));
  answer({ verdict: miss <= 1 ? "right" : "wrong", guess: [x, y], look: look() });
};

narrow.onchange = dark.onchange = () => show(false);
byId("needs").remove();
show(false);
