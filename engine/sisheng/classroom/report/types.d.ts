// What class_report.py writes into a page.

type Child = Node | string | false | null | undefined;
type Mark = number | "missing" | "not read" | "not graded";

interface Said {
  hanzi: string;
  pinyin: string;
  asked: number;
  tone: number | null;
  verdict: string;
  hint: string;
  /** A note on its consonant or vowel, which no score counts. */
  sound: string;
  span: [number, number] | null;
  /** The teacher's verdict, in place of the engine's. */
  overruled?: string;
}

interface Work {
  items: string[];
  file: string;
  row: number | null;
  mark: Mark;
  problem: string;
  syllables: Said[];
  remarks: string[];
}

interface Media {
  said: string;
  corrected: string;
  model: string;
  sketches: [heard: string, expected: string][];
}

/** A student's own page has `media`. In the report, `script` brings it. */
interface Student {
  name: string;
  page: string;
  works: Work[];
  media?: (Media | null)[];
  script?: string;
}

interface Data {
  title: string;
  signs: Record<string, string>;
  students: Student[];
  // Only the report has these.
  key?: string;
  items?: string[];
  unused?: string[];
  delimiter?: string;
}
