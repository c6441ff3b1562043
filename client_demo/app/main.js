// Starts the app. ../sisheng.js talks to the server; docs/learners.md says what the app does.

import { wakePlayer } from "./audio/player.js";
import { stopTurn } from "./audio/turns.js";
import { loadJournal } from "./store/journal.js";
import { onSetting, saveSetting, setting } from "./store/settings.js";
import { startKeys } from "./ui/keys.js";
import { report } from "./ui/notices.js";
import { startRouter } from "./ui/router.js";
import { startEar } from "./views/ear.js";
import { startGuide } from "./views/guide.js";
import { startLearn } from "./views/learn.js";
import { enterPractice, startPractice } from "./views/practice.js";
import { startProgress } from "./views/progress.js";
import { startSettings } from "./views/settings.js";

/** The app opens where the learner last worked. @param {"learn" | "practice"} home @param {() => void} enter */
const asHome = (home, enter) => () => (saveSetting("home", home), enter());

// Someone who practised before there was a course has had their first visit.
if (!setting("home") && setting("place").item) saveSetting("home", "learn");
const views = {
  learn: asHome("learn", startLearn()),
  guide: startGuide(),
  practice: asHome("practice", enterPractice),
  ear: startEar(),
  progress: startProgress(),
  settings: startSettings(),
};
startRouter(views, location.hash.startsWith("#assignment=") ? "practice" : setting("home") || "guide");
startKeys();
document.addEventListener("click", wakePlayer, { capture: true });
// A page out of sight must not listen, least of all to what another tab plays.
document.addEventListener("visibilitychange", () => document.hidden && stopTurn());

// These switches stand wherever they apply, and all of one name move together.
for (const input of document.querySelectorAll("input")) {
  const name = /** @type {"slow" | "shadow" | undefined} */ (input.dataset.setting);
  if (!name) continue;
  input.checked = setting(name);
  input.addEventListener("change", () => saveSetting(name, input.checked));
  onSetting(() => (input.checked = setting(name)));
}

await loadJournal().catch(report);
await startPractice();
