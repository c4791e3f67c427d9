/** The text of one document, and where it stands in its file. */
export interface Source {
  text: string;
  firstLine: number;
  format: 'json' | 'yaml';
}

/** The line of the file that holds `offset`. It scans the text, so it is not for use on every node. */
export function lineAt({ text, firstLine }: Pick<Source, 'text' | 'firstLine'>, offset: number): number {
  return firstLine + text.slice(0, offset).split('\n').length - 1;
}
