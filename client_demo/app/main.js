// Starts the app. ../sisheng.js talks to the server; docs/learners.md says what the app does.

import { wakePlayer } from "./audio/player.js";
import { stopTurn } from "./audio/turns.js";
import { loadJournal } from "./store/journal.js";
import { startKeys } from "./ui/keys.js";
import { report } from "./ui/notices.js";
import { startRouter } from "./ui/router.js";
import { startEar } from "./views/ear.js";
import { startPractice } from "./views/practice.js";
import { startProgress } from "./views/progress.js";
import { startSettings } from "./views/settings.js";

startRouter({ practice: () => {}, ear: startEar(), progress: startProgress(), settings: startSettings() });
startKeys();
document.addEventListener("click", wakePlayer, { capture: true });
// A page out of sight must not listen, least of all to what another tab plays.
document.addEventListener("visibilitychange", () => document.hidden && stopTurn());

await loadJournal().catch(report);
await startPractice();
