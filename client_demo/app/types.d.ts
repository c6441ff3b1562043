// The app's own data. The server's is in ../sisheng.d.ts.

import type { Region, SoundNote, Verdict } from "../sisheng.js";

/** Something to say. An empty prompt stands for free speech. */
export interface Item {
  prompt: string;
  meaning: string;
  /** What to read, where `prompt` is only the name that its history is kept under. */
  say?: string;
  /** Written tones, where they are known without asking the server. */
  tones?: number[];
  /** Typed by the learner, and so from no deck. */
  typed?: boolean;
  /** The deck or the text that it is from, to which a choice of reading belongs. */
  list?: string;
  /** Its place in a text, unless it has come out of turn, for review. */
  at?: number;
}

/** Where the learner is. `choice` narrows the deck. */
export interface Place {
  deck: string;
  choice: string;
  item: Item | null;
}

export interface Deck {
  name: string;
  /** One character, and then its traditional form if that differs. */
  emblem: string;
  /** Whether items come in their own order. */
  ordered?: boolean;
  /** A narrower choice within the deck, as values and their labels, or the Mandarin that stands for one. */
  choices?: { label: string; options(): [value: string, label: string, opening?: string][] };
  items(choice: string): Item[] | Promise<Item[]>;
}

/** Mono audio. */
export interface Sound {
  samples: Float32Array<ArrayBuffer>;
  sampleRate: number;
}

/** One syllable of a stored attempt. `written` is the tone before third-tone sandhi. */
export interface Mark {
  written: number;
  expected: number;
  heard: number | null;
  verdict: Verdict;
  /** Punctuation follows, so this syllable forms no pair with the next. */
  pause: boolean;
  /** Toneless, and any note on its sound. Marks stored before there were notes have neither. */
  pinyin?: string;
  sound?: Pick<SoundNote, "part" | "expected" | "heard" | "group">;
}

/** In base64: 16-bit little-endian samples, or a whole file. */
export type Clip = { sampleRate: number; pcm: string } | { file: string };

/** What a teacher's link holds. */
export interface Assignment {
  title: string;
  region: Region;
  items: Pick<Item, "prompt" | "meaning">[];
}

/** What the tables hold. `item` is an item's prompt. */
export interface Contents {
  attempts: { item: string; kind: "speak" | "ear"; syllables: Mark[]; typed?: boolean };
  clips: { item: string } & Clip;
  /** `items` are those that the learner saw before saving; the first release kept none.
   * An edit makes a new record, whose `list` is the id of the first. */
  texts: { text: string; items?: Pick<Item, "prompt" | "meaning" | "say">[]; title?: string; list?: string };
  /** The item's prompt with the learner's choice of readings in brackets, in one `list` or in all. */
  readings: { item: string; prompt: string; list?: string };
}

export type Table = keyof Contents;

/** A stored record never changes. `time` is milliseconds since 1970. */
export type Entry<T extends Table> = Contents[T] & { id: string; time: number };
export type Tables = { [T in Table]: Entry<T>[] };
