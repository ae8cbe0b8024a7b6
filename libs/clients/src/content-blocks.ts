type ContentBlock =
  { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

/** A tool's answer as MCP gives it: JSON in a text block, after a block for its image if it has one. */
export function contentBlocksOf(answer: object): ContentBlock[] {
  const { data, ...rest } = answer as { data?: string; mimeType?: string };
  if (data === undefined || !rest.mimeType?.startsWith('image/')) {
    return [{ type: 'text', text: JSON.stringify(answer) }];
  }
  return [{ type: 'image', data, mimeType: rest.mimeType }, ...contentBlocksOf(rest)];
}
