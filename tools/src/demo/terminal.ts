import { styleText } from 'node:util';

export function heading(text: string): void {
  console.log(`\n${styleText('bold', text)}`);
}

export function detail(text: string): void {
  console.log(text.trimEnd().replaceAll(/^(?=.)/gm, '  '));
}

/** A command as a user would type it into a shell. */
export function commandLine(words: readonly string[]): string {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}
