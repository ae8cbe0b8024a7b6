const CANVAS_WORDS = ['text', 'label', 'file', 'url'];

/** What a person reads in a file: of a canvas, its cards and labels and not the JSON around them. */
export function proseOf(path: string, text: string): string {
  if (!/\.canvas$/i.test(path)) return text;
  try {
    const canvas = JSON.parse(text.trim()) as Record<string, Record<string, unknown>[] | undefined>;
    return [...(canvas.nodes ?? []), ...(canvas.edges ?? [])]
      .flatMap((item) => CANVAS_WORDS.map((key) => item[key]))
      .filter((value) => typeof value === 'string')
      .join('\n')
      .toWellFormed();
  } catch {
    return text;
  }
}
