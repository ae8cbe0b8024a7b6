import readline from 'node:readline';

export interface Questions {
  /** The next line, trimmed and in lower case; undefined once input has ended. */
  ask(prompt: string): Promise<string | undefined>;
  /** Only "y" or "yes" confirms. */
  confirm(question: string): Promise<boolean>;
  close(): void;
}

export function openQuestions(output: NodeJS.WriteStream): Questions {
  // The terminal's own line editing is enough, and it leaves Ctrl-C and Ctrl-D their usual meaning.
  const input = readline.createInterface({ input: process.stdin, terminal: false });
  const lines = input[Symbol.asyncIterator]();
  return {
    async ask(prompt) {
      output.write(prompt);
      const line = await lines.next();
      if (line.done || !process.stdin.isTTY) output.write('\n');
      return line.done ? undefined : line.value.trim().toLowerCase();
    },
    async confirm(question) {
      const answer = await this.ask(`${question} [y/N] `);
      return answer === 'y' || answer === 'yes';
    },
    close: () => input.close(),
  };
}

export function confirm(question: string): Promise<boolean> {
  const questions = openQuestions(process.stderr);
  return questions.confirm(question).finally(() => questions.close());
}
