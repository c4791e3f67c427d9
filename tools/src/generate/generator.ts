/** Returns file contents by path from the repository's root. `read` gives what is there now. */
export type Generator = (
  read: (path: string) => Promise<string | undefined>,
) => Promise<Record<string, string>>;
