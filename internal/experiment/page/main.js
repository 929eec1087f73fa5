// The course of a session, from consent to thanks.
import { call, Refusal, Session } from "./api.js";
import { listen } from "./input.js";
import * as screens from "./screens.js";
import { present } from "./trial.js";

/** @typedef {import("./api.js").Experiment} Experiment */
/** @typedef {import("./api.js").Progress} Progress */

/** The ID that a recruiting site put in the link. */
function linkID() {
  const query = new URLSearchParams(location.search);
  return ["id", "participant", "PROLIFIC_PID", "workerId"].map((name) => query.get(name)).find(Boolean) ?? "";
}

/** Goes on where the participant was, or asks for consent. @param {Experiment} experiment @param {Session} session */
async function enter(experiment, session) {
  const { token, pending } = session.kept;
  try {
    if (token) return pending ? (await session.answer(pending)).progress : await session.progress();
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 401)) throw error;
    session.forget();
  }
  await screens.consent(experiment);
  await session.join();
  return session.progress();
}

/** Runs the trials that are left. @param {Experiment} experiment @param {Session} session @param {Progress} progress */
async function run(experiment, session, progress) {
  if (experiment.calibrate) session.keep({ pxPerCm: await screens.calibrate(experiment, session.kept.pxPerCm) });
  const pxPerCm = (experiment.calibrate && session.kept.pxPerCm) || 0;
  const pressAfter = listen(experiment);
  const seen = { focusLost: false, interrupted: false };
  addEventListener("blur", () => (seen.focusLost = true));
  document.addEventListener("visibilitychange", () => (seen.focusLost = true));
  addEventListener("interrupted", () => (seen.interrupted = true));

  // After trouble the participant may be looking elsewhere, and a trial is shown only once.
  const pause = () => screens.rest("Paused", "Your answers are saved. Go on when you are ready.", experiment, progress);

  await screens.instructions(experiment, progress);
  for (;;) {
    seen.focusLost = seen.interrupted = false;
    screens.stage();
    const trial = await session.next();
    if (seen.focusLost || seen.interrupted) {
      await pause();
      seen.focusLost = seen.interrupted = false;
      screens.stage();
    }
    const answer = await present(experiment, trial, pxPerCm, pressAfter);
    const receipt = await session.answer({ ...answer, focusLost: seen.focusLost });
    progress = receipt.progress;
    if (receipt.feedback) await screens.feedback(receipt.feedback, experiment.feedbackMs);

    if (progress.done) return progress;
    if (trial.practice && progress.practiceDone >= progress.practice) {
      await screens.rest("Practice is over", "The experiment itself starts now.", experiment, progress);
    } else if (!trial.practice && progress.answered % progress.trialsPerBlock === 0) {
      await screens.rest("Take a break", "Rest your eyes, and go on when you are ready.", experiment, progress);
    } else if (seen.focusLost || seen.interrupted) {
      await pause();
    }
  }
}

async function main() {
  /** @type {Experiment} */
  const experiment = await call("experiment");
  screens.dress(experiment);
  const session = new Session(experiment.uid, linkID());
  let progress = await enter(experiment, session);
  if (!progress.done) progress = await run(experiment, session, progress);
  const startAfresh = () => {
    session.forget();
    location.reload();
  };
  // A link with an ID is one person's.
  screens.done(progress, session.id ? undefined : startAfresh);
}

main().catch(screens.failure);
