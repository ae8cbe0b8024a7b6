import type { Line } from './changed-lines';
import { keyOf, sentencesOf, wordsOf } from './wording';
import type { Work } from './work';

/** Where a line or a sentence stands after the changeset. */
export interface Place {
  path: string;
  lines: Line[];
}

/** The lines and sentences of some notes, to be found by their `keyOf`. */
export class Places {
  private readonly byKey = new Map<string, { places: Place[]; taken: number }>();
  private readonly byPropertyWord = new Map<string, Place>();

  *add(path: string, lines: Line[]): Work {
    for (const line of lines) {
      const place = { path, lines: [line] };
      this.put(keyOf(line.text), place);
      if (line.inFrontmatter) {
        for (const word of wordsOf(line.text)) this.byPropertyWord.set(word, place);
      }
      yield;
    }
    for (const sentence of yield* sentencesOf(lines)) {
      const isWholeLine = sentence.text.trim() === sentence.lines[0]?.text.trim();
      if (!isWholeLine) this.put(keyOf(sentence.text), { path, lines: sentence.lines });
      yield;
    }
  }

  /** The first of the keys that is here. Repeats are handed out in turn, and the last one again. */
  take(keys: string[]): Place | undefined {
    const entry = keys.map((key) => this.byKey.get(key)).find(Boolean);
    return entry && (entry.places[entry.taken++] ?? entry.places.at(-1));
  }

  /** A merge joins the values of two notes' properties, so those are looked for word by word. */
  findProperty(text: string): Place | undefined {
    const places = wordsOf(text).map((word) => this.byPropertyWord.get(word));
    return places.every(Boolean) ? places.at(-1) : undefined;
  }

  private put(key: string, place: Place): void {
    if (key === '' || this.byKey.get(key)?.places.push(place)) return;
    this.byKey.set(key, { places: [place], taken: 0 });
  }
}
