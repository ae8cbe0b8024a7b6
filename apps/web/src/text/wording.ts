const numbers = new Intl.NumberFormat('en');

export function number(amount: number): string {
  return numbers.format(amount);
}

export function count(amount: number, noun: string): string {
  return `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}
