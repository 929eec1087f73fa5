// Everything that the participant reads.
import { sleep } from "./api.js";
import { element, make, setPhase } from "./dom.js";
import { hasButtons } from "./input.js";

/** @typedef {import("./api.js").Experiment} Experiment */
/** @typedef {import("./api.js").Progress} Progress */

/** @param {string} text */
const paragraphs = (text) => text.split(/\n\s*\n/).filter((p) => p.trim()).map((p) => make("p", { dir: "auto" }, p.trim().replace(/\s*\n\s*(?![-*•\d\s])/g, " ")));

/** @param {string} phase @param {string} heading @param {...Node} content */
function show(phase, heading, ...content) {
  element("screen").replaceChildren(make("h1", { dir: "auto" }, heading), ...content);
  element("screen").hidden = false;
  element("trial").hidden = true;
  setPhase(phase);
  scrollTo(0, 0);
}

/** @param {string} text */
const primary = (text) => make("button", { id: "go", className: "primary" }, text);

/** Waits for a click, Space or Enter. @param {HTMLElement} button @returns {Promise<unknown>} */
function pressed(button) {
  button.focus({ preventScroll: true });
  return new Promise((resolve) => (button.onclick = resolve));
}

/** @param {Experiment} experiment */
export function dress({ title, grey }) {
  document.title = title;
  const { style } = document.documentElement;
  style.setProperty("--grey", `rgb(${grey} ${grey} ${grey})`);
  style.setProperty("--ink", grey < 118 ? "#fff" : "#000");
  style.setProperty("--paper", grey < 118 ? "#000" : "#fff");
}

/** Resolves only if the participant agrees. No button has the focus, so a stray key cannot. @param {Experiment} experiment */
export function consent(experiment) {
  const agree = primary("I agree");
  const decline = make("button", { id: "decline" }, "I do not agree");
  decline.onclick = () => show("declined", "Thank you", ...paragraphs("Nothing has been recorded. You can close this page."));
  show("consent", experiment.title, ...paragraphs(experiment.consent), agree, decline);
  return new Promise((resolve) => (agree.onclick = resolve));
}

/**
 * Has the participant match a picture to a bank card (ISO/IEC 7810 ID-1), upright so that it fits a phone.
 * @param {Experiment} experiment @param {number} [before] @returns {Promise<number>} device pixels per centimetre
 */
export async function calibrate({ distanceCm }, before) {
  const cardCm = 5.398;
  const start = before ? (before * cardCm) / devicePixelRatio : 240;
  const slider = make("input", { type: "range", min: "80", max: "560", step: "0.5", value: String(start), ariaLabel: "Size of the card" });
  const card = make("div", { id: "card" });
  const resize = () => (card.style.width = `${slider.value}px`);
  resize();
  const go = primary("It matches");
  go.disabled = !before; // The starting size is no measurement.
  slider.oninput = () => {
    resize();
    go.disabled = false;
  };
  const text = `Hold a bank card upright against the screen. Move the slider until the blue shape is just as wide. From then on, keep your eyes ${distanceCm} cm from the screen.`;
  show("calibration", "Measure your screen", ...paragraphs(text), slider, go, card);
  const matched = pressed(go);
  slider.focus();
  await matched;
  return (slider.valueAsNumber * devicePixelRatio) / cardCm;
}

/** Says how to respond, listing the keys unless each is its own label. @param {Experiment} experiment */
function howToRespond(experiment) {
  const { labels, keys } = experiment;
  const ways = [];
  if (hasButtons(experiment)) ways.push("the buttons at the bottom of the screen");
  if (keys.some(Boolean)) ways.push("the keyboard");
  const list = labels.flatMap((label, i) =>
    keys[i] ? [make("li", {}, make("kbd", {}, keys[i] === " " ? "SPACE" : keys[i].toUpperCase().replace(/^ARROW(.+)/, "$1 ARROW")), ` ${label}`)] : []);
  const obvious = labels.every((label, i) => label.toLowerCase() === keys[i]);
  return [...paragraphs(`Answer with ${ways.join(" or ")}.`), ...(obvious ? [] : [make("ul", {}, ...list)])];
}

/** @param {Progress} progress */
function standing({ answered, total, trialsPerBlock, blocks, practice, practiceDone }) {
  if (practiceDone < practice) return paragraphs(`Practice comes first: ${practiceDone} of ${practice} trials done.`);
  const block = Math.floor(answered / trialsPerBlock) + 1;
  return [...paragraphs(`Block ${block} of ${blocks}: ${answered} of ${total} trials done in all.`), make("progress", { max: total, value: answered })];
}

/** @param {Experiment} experiment @param {Progress} progress */
export function instructions(experiment, progress) {
  const resumed = progress.answered + progress.practiceDone > 0;
  const go = primary(resumed ? "Continue" : "Start");
  show("instructions", resumed ? "Welcome back" : "Instructions", ...paragraphs(experiment.instructions), ...howToRespond(experiment), ...standing(progress), go);
  return pressed(go);
}

/** @param {string} heading @param {string} text @param {Experiment} experiment @param {Progress} progress */
export function rest(heading, text, experiment, progress) {
  const go = primary("Continue");
  show("break", heading, ...paragraphs(text), ...howToRespond(experiment), ...standing(progress), go);
  return pressed(go);
}

export function stage() {
  element("screen").hidden = true;
  element("trial").hidden = false;
  setPhase("blank");
}

/** @param {{correct: boolean, stimulus: string}} result @param {number} ms */
export async function feedback({ correct, stimulus }, ms) {
  element("feedback").textContent = correct ? "Correct" : `It was ${stimulus}`;
  setPhase("feedback");
  await sleep(ms);
  element("feedback").textContent = "";
  setPhase("blank");
}

/** @param {Progress} progress @param {() => void} [startAfresh] */
export function done({ subject, completionLink }, startAfresh) {
  /** @type {Node[]} */
  const content = paragraphs(`All your answers are saved. Your participant code is ${subject}.`);
  if (/^https?:/i.test(completionLink)) content.push(make("a", { href: completionLink, className: "primary" }, "Complete the study"));
  if (startAfresh) content.push(make("button", { id: "afresh", onclick: startAfresh }, "Start with a new participant"));
  show("done", "Thank you", ...content);
}

/** @param {unknown} error */
export function failure(error) {
  const again = make("button", { className: "primary", onclick: () => location.reload() }, "Try again");
  show("failure", "The experiment cannot go on", ...paragraphs(error instanceof Error ? error.message : String(error)), again);
}
