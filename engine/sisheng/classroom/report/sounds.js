// Fetching a student's sounds and drawings, and playing them.

const MARGIN_S = 0.03;
/** @type {Map<Student, Promise<(Media | null)[]>>} */
const fetched = new Map();
/** @type {AudioContext | undefined} */
let speaker;
/** @type {AudioBufferSourceNode | undefined} */
let playing;

/** Each of the report's files calls this. @param {(Media | null)[]} media */
function arrived(media) {
  document.currentScript?.dispatchEvent(new CustomEvent("arrived", { detail: media }));
}

/** @param {Student} student @returns {Promise<(Media | null)[]>} */
function mediaOf(student) {
  if (student.media) return Promise.resolve(student.media);
  const media =
    fetched.get(student) ??
    new Promise((resolve, reject) => {
      const folder = decodeURIComponent(student.script ?? "").split("/")[0];
      const script = el("script", { src: student.script });
      script.addEventListener("arrived", (event) => resolve(/** @type {CustomEvent} */ (event).detail));
      script.onload = script.onerror = () => {
        script.remove();
        reject(new Error(`The sounds and drawings are in the folder ${folder}: keep it beside this report.`));
      };
      document.head.append(script);
    });
  fetched.set(student, media);
  return media;
}

/** @param {string} mp3 in base64 @param {[number, number] | null} [span] */
async function play(mp3, span) {
  speaker ??= new AudioContext();
  const buffer = await speaker.decodeAudioData(Uint8Array.from(atob(mp3), (c) => c.charCodeAt(0)).buffer);
  playing?.stop();
  playing = new AudioBufferSourceNode(speaker, { buffer });
  playing.connect(speaker.destination);
  if (span) playing.start(0, Math.max(0, span[0] - MARGIN_S), span[1] - span[0] + 2 * MARGIN_S);
  else playing.start();
}
