// Plays the pictures and the words that gui/export/web/page.py made. It clusters nothing.
const byId = (id) => document.getElementById(id);
const [narrow, dark, calm] = [
  "max-width: 700px", "prefers-color-scheme: dark", "prefers-reduced-motion: reduce",
].map((query) => matchMedia(`(${query})`));
const STEP_MS = 800, GLIDE_MS = 550, LONGEST_PLAY_MS = 3000, NUMBER = /-?\d+\.?\d*(?:e[-+]?\d+)?/g;

const packed = Uint8Array.from(atob(byId("record").textContent), (c) => c.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
const { words, chapters, styles, shapes, pictures } = await new Response(unpacked).json();

let chapter = chapters[0], position = chapter.first, timer = null;
let goal = null;  // The position that a press of the clicker is playing to.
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

// Typed numbers, read as resources/lessons/typed_numbers.py reads them

const DECIMAL = String.raw`(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
const TYPED = new RegExp(String.raw`^([-+]?) ?(?:(\d+) (?=\d+/))?(${DECIMAL})(?: ?/ ?(${DECIMAL}))? ?(%?)$`);

/** What it can mean, each with whether it has a % sign. */
function readings(typed) {
  const text = typed.replace(/(?=[¼-¾⅐-⅞])/g, " ").normalize("NFKC").toLowerCase()
    .replace(/[−–ー⁄、。]/g, (sign) => "---/,."["−–ー⁄、。".indexOf(sign)]).replace(/\s+/g, " ").trim();
  const forms = [text], grouped = text.match(/^[-+]?[1-9]\d{0,2}([,. '])\d{3}(\1\d{3})*(?![\d/])/);
  if (grouped && (grouped[1] !== "." || grouped[2] || text.includes(","))) forms.push(text.replaceAll(grouped[1], ""));
  return forms.map((form) => form.replaceAll(",", ".").match(TYPED)).filter(Boolean)
    .map(([, sign, whole = 0, top, bottom = 1, percent]) => [(sign === "-" ? -1 : 1) * (+whole + top / bottom), percent])
    .filter(([value]) => Number.isFinite(value));
}

function isNear(typed, { value: right, within, is_percent }) {
  const meant = readings(typed).flatMap(([value, hasPercent]) => {
    if (is_percent) return hasPercent ? [value] : [value, 100 * value];
    if (hasPercent) return Math.abs(right) > 1 ? [value / 100, value] : [value / 100];
    return [value];
  });
  return meant.some((value) => Math.abs(value - right) <= within + 1e-12 * Math.abs(right));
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
  for (const { title, lead, words, picture, footnote, under, wide } of pane.cards ?? []) {
    const card = part(under ? "under" : "beside").appendChild(html("div", "", wide ? "card wide" : "card"));
    card.append(html("h3", title), html("p", lead, "note"), draw(picture, words), html("p", footnote, "note"));
  }
  const before = holder.picture, after = (holder.picture = draw(pane.picture, pane.heading));
  part("picture").replaceChildren(after);
  if (before && glides && !calm.matches) glide(before, after);
}

function showLesson(lesson) {
  const given = answers.get(chapter), isOpen = isAsking();
  for (const name of ["title", "count"]) byId(name).textContent = lesson[name];
  for (const [name, markup] of Object.entries(lesson.html)) {  // The author's own tags are escaped in it.
    const wanted = name === "then" && isOpen ? "" : markup;
    if (byId(name).markup !== wanted) byId(name).innerHTML = byId(name).markup = wanted;
  }
  byId("number").hidden = !lesson.number || !(isOpen || given.typed);
  byId("check").hidden = !isOpen;
  Object.assign(byId("typed"), { disabled: !isOpen }, isOpen ? {} : { value: given?.typed ?? "" });
  byId("name").textContent = isOpen ? words.prediction : document.title;  // A title can give it away.
  byId("verdict").textContent = [words[given?.verdict], given && lesson.number?.solution].join(" ").trim();
  byId("verdict").className = given?.verdict ?? "";
  byId("show_me").hidden = !isOpen;
  byId("previous").disabled = chapter === chapters[0];
  byId("next").disabled = chapter === chapters.at(-1);
  byId("only_plays").hidden = chapter !== chapters.at(-1) || isOpen;  // Where a lesson says what to try.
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
  // On a phone a lesson's text pushes the picture down, and the step would go unseen.
  const { picture } = byId("panes").firstChild, main = byId("panes").parentNode;
  if (picture.getBoundingClientRect().bottom > main.getBoundingClientRect().bottom) {
    picture.scrollIntoView({ block: "nearest", behavior: calm.matches ? "instant" : "smooth" });
  }
}

function pause() {
  clearInterval(timer);
  timer = goal = null;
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
  document.activeElement.blur();
  show();
  byId("then").parentNode.scrollIntoView({ block: "nearest" });
}

function check() {
  const typed = byId("typed").value;
  if (readings(typed).length) answer({ typed, verdict: isNear(typed, chapter.lesson.number) ? "right" : "wrong" });
  else byId("verdict").textContent = words.no_number;
}

function turn(by) {
  const next = chapters[chapters.indexOf(chapter) + by];
  if (!next) return;
  [chapter, position] = [next, next.first];
  byId("typed").value = "";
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
  check,
  play,
};
for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
byId("timeline").oninput = paused(() => seek(byId("timeline").valueAsNumber));

// The clicker, as in gui/control/clicker.py

const presses = [];  // For each press forward: where it came from, and where it led.
const place = () => ({ chapter, position: goal ?? position, given: answers.get(chapter) });

function playTo(stop) {
  if (calm.matches) return seek(stop);
  const advance = () => {
    seek(position + Math.ceil((stop - position) / left--));
    if (position === stop) pause();
  };
  let left = Math.min(stop - position, 20);
  [goal, timer] = [stop, setInterval(advance, Math.min(STEP_MS, LONGEST_PLAY_MS / left))];
  byId("play").textContent = words.pause;
  advance();
}

function arrive() {
  seek(goal ?? position);
  pause();
}

/** It reveals the answer, plays to each of the page's stops, and then turns the page. */
function clickOn() {
  if (!chapter.lesson) return commands.step();
  arrive();
  const from = place(), stop = chapter.stops.find((each) => each > position);
  if (isAsking()) answer({});
  else if (stop !== undefined) playTo(stop);
  else if (chapter !== chapters.at(-1)) turn(1);
  else return;
  presses.push({ from, to: place() });
}

function clickBack() {
  if (!chapter.lesson) return commands.back();
  arrive();
  const now = place(), last = presses.at(-1);
  const earlier = [chapter.first, ...chapter.stops].findLast((each) => each < position);
  if (last && Object.keys(now).every((key) => now[key] === last.to[key])) goTo(presses.pop().from);
  else if (earlier !== undefined) seek(earlier);
  else if (now.given) goTo({ chapter, position: chapter.first });
  else if (chapter !== chapters[0]) {
    const before = chapters[chapters.indexOf(chapter) - 1];
    const given = answers.get(before) ?? (before.asking && {});
    goTo({ chapter: before, position: before.stops.at(-1) ?? before.first, given });
  }
}

function goTo(wanted) {
  const isSamePage = wanted.chapter === chapter;
  ({ chapter, position } = wanted);
  if (wanted.given) answers.set(chapter, wanted.given);
  else answers.delete(chapter);
  byId("typed").value = "";
  show(isSamePage);
}

const keys = {
  ArrowRight: commands.step, ArrowLeft: commands.back, Home: commands.reset, End: commands.finish,
  PageDown: clickOn, PageUp: clickBack, " ": play,
};
document.onkeydown = (event) => {
  if (event.target === byId("typed") && !event.key.startsWith("Page")) {
    if (event.key === "Enter" && !event.isComposing) check();
    return;
  }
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
