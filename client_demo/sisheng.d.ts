// Types of sisheng.js. Events keep their wire form, which docs/protocol.md describes.
// Times are seconds since the attempt's start. Tones are 1 to 4, and 5 for neutral.

export type Region = "mainland" | "taiwan";
export type Verdict = "correct" | "wrong" | "unsure" | "missed";
export type Reason = "near_tie" | "no_tone" | "no_pitch" | "noise" | "clipping" | "other_syllable" | "not_heard";

/** A speaker's pitch range, in semitones re 1 Hz. */
export interface Voice {
  mean_st: number;
  spread_st: number;
  seconds: number;
}

export interface PromptSyllable {
  text: string;
  /** Toneless, with ü as v. */
  pinyin: string;
  citation: number;
  accepted: number[];
  spoken: number;
  sandhi: "third_tone" | "yi" | "bu" | "neutral" | null;
  word: number;
  punctuation: string;
  /** Empty, or the two syllables that it may be read as here. The sounds choose. */
  choices: { pinyin: string; accepted: number[] }[];
  /** Foreign words, which are not graded: those that open the prompt, and those that follow. */
  foreign_before: string;
  foreign_after: string;
}

export interface Reading extends PromptSyllable {
  simplified: string | null;
  traditional: string | null;
  /** Pinyin with the mark of the citation tone. */
  marked: string;
  zhuyin: string;
  /** A polyphone's other readings, such as "zhang3". */
  alternatives: string[];
  /** Start and end in code points of the prompt. */
  span: [number, number];
}

export interface Word {
  simplified: string;
  traditional: string;
  pinyin: string;
  /** Text that parses to this very reading. */
  prompt: string;
  tones: number[];
  meaning: string;
}

/** Something to say, or with a `problem`, a line of the list that cannot be used. */
export interface ListItem {
  prompt: string;
  meaning: string;
  problem: string | null;
  line: number;
  /** The card's own recording: a file, in base64. */
  audio: string | null;
}

/** A qTA target: semitones a second, semitones re 1 Hz at the syllable's start, seconds. */
export interface Target {
  slope: number;
  offset: number;
  tau: number;
}

export interface Hint {
  code: string;
  text: string;
}

/** A consonant or vowel that was said as one that learners confuse with it. ü is written v. */
export interface SoundNote {
  part: "initial" | "final";
  expected: string;
  heard: string;
  /** What to do with tongue, lips or breath. */
  text: string;
  group: "aspiration" | "sibilants" | "r_l_n" | "nasals" | "u_umlaut" | "vowels";
  /** The toneless syllable that was heard; null if Mandarin has none such. */
  pinyin: string | null;
}

export interface Advice extends Hint {
  first: number;
  last: number;
}

export interface Phrasing {
  start: number;
  step: number;
  hz: number[];
  advice: Advice[];
}

export interface Ready {
  type: "ready";
  attempt: number;
  syllables: PromptSyllable[];
}

export interface Pitch {
  type: "pitch";
  attempt: number;
  start: number;
  step: number;
  hz: (number | null)[];
}

/** Replaces earlier events for `index`. Only saying it again replaces one that is `final`. */
export interface Syllable {
  type: "syllable";
  attempt: number;
  index: number;
  start: number | null;
  end: number | null;
  rime_start: number | null;
  tone: number | null;
  probabilities: number[];
  target: Target | null;
  final: boolean;
  verdict: Verdict | null;
  reason: Reason | null;
  hint: Hint | null;
  /** The earlier event was mistaken: show nothing for `index`. */
  withdrawn: boolean;
  /** These three are as in `ready`, and null without a prompt. */
  text: string | null;
  pinyin: string | null;
  accepted: number[] | null;
  /** The pinyin of the choice that was heard, where `ready` gave choices. */
  choice: string | null;
  /** In final events only. It never changes `verdict`. */
  sound: SoundNote | null;
}

export interface Problem {
  code: "no_speech" | "other_speech" | "incomplete" | "poor_audio";
  text: string;
}

/** Speech that was left out: not the prompt's, or said again later. */
export interface Aside {
  start: number;
  end: number;
  kind: "other" | "retaken";
}

/** A word of the prompt, with the worst verdict among its syllables. */
export interface SaidWord {
  text: string;
  start: number | null;
  end: number | null;
  verdict: Verdict;
}

export interface Result {
  type: "result";
  attempt: number;
  syllables: Syllable[];
  voice: Voice | null;
  seconds: number;
  phrasing: Phrasing | null;
  /** From 0 to 100; null where none can fairly be given. */
  score: number | null;
  passed: boolean;
  completeness: number | null;
  problem: Problem | null;
  asides: Aside[];
  words: SaidWord[];
}

export interface Melody {
  /** A whole WAV file. */
  wav: Uint8Array<ArrayBuffer>;
  /** Each syllable's start and end in it. */
  spans: [number, number][];
  step: number;
  /** The contour, one value each `step`; null where there is none. */
  hz: (number | null)[];
}

export interface Correction extends Omit<Melody, "spans"> {
  /** Null for a missed syllable. */
  spans: ([number, number] | null)[];
  changed: boolean[];
}

/**
 * `message` is one sentence fit to show. `code` is the server's, or one of `disconnected`,
 * `closed`, `cancelled`, `insecure_page`, `no_microphone`, `microphone_refused`,
 * `microphone_busy`, `no_output`, `microphone_interrupted` and `microphone_lost`.
 */
export class SishengError extends Error {
  constructor(code: string, message: string);
  code: string;
}

export interface Emitter<Events> {
  /** Returns the function that removes the listener. */
  on<Name extends keyof Events>(name: Name, listener: (value: Events[Name]) => void): () => void;
}

/** All that has been said of an attempt so far. `change` comes with each event. */
export interface Hearing extends Emitter<{ change: Ready | Pitch | Syllable | Result }> {
  /** Null until `ready`. */
  readonly prompt: PromptSyllable[] | null;
  /** Semitones re 1 Hz, each `step` seconds; null where unvoiced. */
  readonly pitchSt: (number | null | undefined)[];
  readonly step: number;
  readonly seconds: number;
  /** The latest event for each index, with a hole where there is none. */
  readonly syllables: Syllable[];
  /** The syllable that was said last: after it lies the reader's place. */
  readonly latest: Syllable | null;
  readonly voicedAt: number | null;
  /** The voice that the attempt began with. */
  readonly voice: Voice | null;
  readonly result: Result | null;
  /** False after a result whose problem is `no_speech` or `other_speech`. */
  readonly wasRead: boolean;
}

/** One try at a prompt. Its last event is either `result` or `error`. */
export interface Attempt extends Emitter<{
  /** After `listen`, each piece of sound as it is sent: keep these to have the recording. */
  audio: Float32Array<ArrayBuffer>;
  ready: Ready;
  pitch: Pitch;
  syllable: Syllable;
  result: Result;
  error: SishengError;
}> {
  readonly ready: Promise<Ready>;
  readonly result: Promise<Result>;
  readonly done: boolean;
  readonly heard: Hearing;
  /** Mono audio of any length: floats from -1 to 1, 16-bit samples, or their little-endian bytes. */
  send(samples: Float32Array | Int16Array | Uint8Array): void;
  /** No more audio follows. Returns `result`. */
  end(): Promise<Result>;
  /** Ends at once with `error`, by default `cancelled`; no later event is delivered. */
  cancel(error?: SishengError): void;
}

export interface AttemptOptions {
  /** Hanzi, pinyin or zhuyin. Leave it out for free speech. */
  prompt?: string | null;
  /** By default the voice of the last result; null starts afresh. */
  voice?: Voice | null;
  /** Finish after the last syllable and a silence. */
  autoEnd?: boolean;
  /** From 0, lenient, to 1, strict. */
  strictness?: number;
  region?: Region;
  /** Let the server hold the audio in memory until the next start, for `correct`. */
  keepAudio?: boolean;
}

export interface ClientOptions {
  /** By default the one in the address, if that is a link ending in `#token=...`. */
  token?: string | null;
  /** Whether to keep trying after a lost connection. Default true. */
  reconnect?: boolean;
  /** For a runtime with no global WebSocket. */
  WebSocket?: typeof WebSocket;
}

/**
 * `reconnecting`: lost or unreachable, and being retried. `idle`: dropped for disuse; the next
 * call reopens it. `closed`: for good, by `close()` or a refused token or origin.
 */
export type State = "connecting" | "open" | "reconnecting" | "idle" | "closed";

/**
 * A connection for one speaker. Calls made before it is open wait for it. When it is lost,
 * attempts and requests under way fail with the cause.
 */
export class Client {
  /** `url` is the server's address, http(s) or ws(s); by default the page's own folder. */
  constructor(url?: string | URL, options?: ClientOptions);
  readonly state: State;
  /** From the last result. Set it before the first attempt to restore a saved voice. */
  voice: Voice | null;
  on(name: "status", listener: (status: { state: State; error: SishengError | null }) => void): () => void;
  /** Begins an attempt, which finishes the one before. */
  start(options: AttemptOptions & { sampleRate: number }): Attempt;
  /** Begins an attempt fed by a microphone. A microphone error ends it without a verdict. */
  listen(microphone: Microphone, options?: AttemptOptions): Attempt;
  /** How a prompt is read, without starting an attempt. */
  read(prompt: string, options?: { region?: Region }): Promise<Reading[]>;
  /** The prompt's tones, hummed in the speaker's range. */
  melody(prompt: string, options?: { region?: Region; voice?: Voice | null; speed?: number }): Promise<Melody>;
  /** The prompt in the synthetic voice: in its own range, or in that of `voice`. */
  say(prompt: string, options?: { region?: Region; voice?: Voice | null; speed?: number }): Promise<Melody>;
  /**
   * The last finished attempt, which needs `keepAudio`, with the prompt's tones. `tones` sets each
   * syllable's tone instead; null leaves a syllable as it was said.
   */
  correct(options?: { tones?: (number | null)[]; speed?: number }): Promise<Correction>;
  /** The result of a recording in any supported format, in one request. */
  check(file: Blob, options?: Pick<AttemptOptions, "prompt" | "voice" | "strictness" | "region">): Promise<Result>;
  /** The items of pasted text, a sheet, or an export of Pleco or Anki. */
  readList(list: Blob | string, options?: { region?: Region }): Promise<ListItem[]>;
  /** Any HTTP route, with the token: a POST if there is a body. A refusal is thrown. */
  request(path: string, body?: BodyInit): Promise<Response>;
  /** The words of an HSK level from 1 to 7. */
  words(level: number): Promise<Word[]>;
  /** The names of the server's native clips. */
  clips(): Promise<string[]>;
  clip(name: string): Promise<Blob>;
  close(): void;
}

/** A client that is open, or the reason why the first try failed. */
export function connect(url?: string | URL, options?: ClientOptions): Promise<Client>;

/** `audio` gives mono blocks of 20 ms, yours to keep. After `microphone_lost` it is closed. */
export interface Microphone extends Emitter<{ audio: Float32Array<ArrayBuffer>; error: SishengError }> {
  readonly sampleRate: number;
  /** What the browser granted: the device, and whether it still processes the voice. */
  readonly settings: MediaTrackSettings;
  readonly context: AudioContext;
  close(): void;
}

/** Browsers only. Call it from a click or a key press. */
export function openMicrophone(options?: { deviceId?: string }): Promise<Microphone>;

/** Labels are empty until a microphone has been allowed. */
export function listMicrophones(): Promise<MediaDeviceInfo[]>;
