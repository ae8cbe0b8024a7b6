const number = (value) => Number(value.toPrecision(3)).toLocaleString('en');

/** Rows of measurements, each against its target, as a Markdown table and as a plot. */
export class Report {
  rows = [];

  /** `against` is `[name, value]` of what the target is a multiple of, if it is one. */
  add(work, value, unit, { against, max, min, faster }) {
    const ratio = against && (faster ? against[1] / value : value / against[1]);
    const times = faster ? '× faster' : '×';
    const bound = max ?? min;
    const judged = ratio ?? value;
    this.rows.push({
      work,
      lettuce: `${number(value)} ${unit}`,
      against: against
        ? `${against[0]} ${number(against[1])} ${unit}: ${number(ratio)}${times}`
        : '',
      target: `${max ? '≤' : '≥'} ${number(bound)}${against ? times : ` ${unit}`}`,
      budgetUsed: max ? judged / max : min / judged,
    });
    console.error(`${work}: ${this.rows.at(-1).lettuce}`);
  }

  table() {
    const cells = [
      ['Work', 'Lettuce', 'Against', 'Target', 'Met'],
      ...this.rows.map((row) => [
        row.work,
        row.lettuce,
        row.against,
        row.target,
        row.budgetUsed <= 1 ? 'yes' : 'no',
      ]),
    ];
    const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
    const rule = widths.map((width) => '-'.repeat(width));
    const line = (row) =>
      `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
    return cells.toSpliced(1, 0, rule).map(line).join('\n');
  }

  plot() {
    const [left, full, top, step] = [330, 280, 52, 22];
    const bottom = top + this.rows.length * step;
    const bars = this.rows.flatMap(({ work, lettuce, budgetUsed }, index) => {
      const y = top + index * step;
      const width = Math.max(1, Math.min(budgetUsed, 1.3) * full).toFixed(0);
      const fill = budgetUsed <= 1 ? '#3f8f4f' : '#c2571a';
      return [
        `<text x="${left - 10}" y="${y + 12}" text-anchor="end">${work}</text>`,
        `<rect x="${left}" y="${y}" width="${width}" height="15" rx="2" fill="${fill}"/>`,
        `<text x="810" y="${y + 12}" text-anchor="end" fill="#555">${lettuce}</text>`,
      ];
    });
    return [
      `<svg xmlns="http://www.w3.org/2000/svg" width="830" height="${bottom + 14}" font-family="sans-serif" font-size="13">`,
      '<rect width="100%" height="100%" fill="#fff"/>',
      '<text x="16" y="24" font-weight="bold">Share of each target used (shorter is better)</text>',
      ...bars,
      `<path d="M${left + full} ${top - 8}V${bottom}" stroke="#222" stroke-dasharray="4 3"/>`,
      `<text x="${left + full}" y="${top - 14}" text-anchor="middle">target</text>`,
      '</svg>\n',
    ].join('\n');
  }
}
