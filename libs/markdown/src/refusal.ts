type Code =
  | 'invalidArguments'
  | 'tooLarge'
  | 'editNotFound'
  | 'editAmbiguous'
  | 'headingNotFound'
  | 'headingAmbiguous'
  | 'invalidFrontmatter';

export interface TextRefused {
  error: { code: Code; message: string; hint?: string };
}

export function refuse(code: Code, message: string, hint?: string): TextRefused {
  return { error: hint === undefined ? { code, message } : { code, message, hint } };
}

/** A user's text for a message: short, and with its white space visible. */
export function quote(text: string, max = 80): string {
  return JSON.stringify(text.length > max ? `${text.slice(0, max).toWellFormed()}…` : text);
}
