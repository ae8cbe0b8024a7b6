import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

export function inColour(): boolean {
  return process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

export function paint(style: Style, text: string): string {
  return inColour() ? styleText(style, text, { validateStream: false }) : text;
}
