import type { File } from '@kranix/git';
import { Fault, parseImage } from '@kranix/kranix-api';
import { editableDocuments, Pace, Uneditable } from '@kranix/manifests';
import { search, type Documents, type Match, type Wanted } from './search.ts';

export interface ImageField {
  file: File;
  image: string;
  /** The file's content with another image. */
  withImage(image: string): Promise<Buffer>;
}

/** Parsing takes the thread that every pipeline needs. */
const MAX_PARSED = 1024 * 1024;
/** YAML that departs from the standard is parsed many times, so even a small document can take seconds. */
const MAX_SECONDS = 5;

/** The one place for the image in the files at `path`. Fails with a Fault. */
export async function findImage(
  path: string,
  files: File[],
  wanted: Wanted,
  signal?: AbortSignal,
): Promise<ImageField> {
  const matches = await search(documentsIn(files, signal), wanted);
  const [match] = matches;
  if (!match) throw notFound(path, wanted);
  if (matches.length > 1) throw ambiguous(matches, wanted);

  const { file, document, slot } = match;
  const image = await explaining(file, () => slot.read(document));
  // Whatever else the field holds might be a secret, and must not reach a status.
  const reference = parseImage(image);
  if (!reference)
    throw Fault.lasting(
      'FieldNotFound',
      `${where(match)} holds no image reference; write one there on one line, or set key to the field that has it`,
    );
  const withImage = (to: string) => explaining(file, () => write(match, to));
  // A field that cannot be edited then fails a stage before anyone is asked to approve it.
  await withImage(`${reference.name}:${reference.tag === 'a' ? 'b' : 'a'}`);
  return { file, image, withImage };
}

async function write(match: Match, to: string): Promise<Buffer> {
  const { document, slot } = match;
  const reference = parseImage(to);
  if (!reference) throw Fault.lasting('InvalidImage', 'the image is not a valid reference; correct it');
  const edited = await slot.write(document, reference);
  if (slot.read(edited) !== to)
    throw new Uneditable(
      'these fields cannot hold the image; set key to a string',
      document.lineOf(slot.path),
    );
  return edited.content;
}

function documentsIn(files: File[], signal?: AbortSignal): Documents {
  let parsed = 0;
  const pace = new Pace(signal);
  const spend = (text: string) => {
    if ((parsed += text.length) > MAX_PARSED)
      throw new Uneditable('there is over 1 MiB of YAML to search; set path to a smaller file');
    if (pace.cpuSeconds > MAX_SECONDS)
      throw new Uneditable(
        `the YAML takes over ${MAX_SECONDS} s of CPU to search; set path to a smaller file, or run it through a YAML formatter`,
      );
    return true;
  };
  return async (word, inFile = () => true) => {
    const isWanted = (text: string) => text.includes(word) && spend(text);
    const located = [];
    for (const file of files.filter(({ path }) => inFile(path))) {
      const documents = await explaining(file, () => editableDocuments(file.content, isWanted, pace));
      located.push(documents.map((document) => ({ file, document })));
    }
    return located.flat();
  };
}

async function explaining<T>(file: File, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Uneditable)) throw error;
    throw Fault.lasting('FileNotEditable', `${shown(file, error.line)}: ${error.message}`);
  }
}

/** Whoever can push chooses a file's name. */
const shown = ({ path }: File, line?: number) =>
  `${path.slice(-200).replace(/\p{C}/gu, '?')}${line === undefined ? '' : `:${line}`}`;

const where = ({ file, document, slot }: Match) => shown(file, document.lineOf(slot.path));

function notFound(path: string, { app, key, repository }: Wanted): Fault {
  const place = path || "the repository's root";
  const [named, fields] = app ? [`KranixApp named ${app.name}`, 'path or targetApp'] : ['KranixApp', 'path'];
  return Fault.lasting(
    'FieldNotFound',
    key === undefined
      ? `${place} has no ${named} with spec.image, and no kustomization with an images entry for ${repository}; correct ${fields}, or set key to the field that holds the image`
      : `${place} has no image at ${key}; set key to a string with the whole image, or to a map with repository and tag`,
  );
}

function ambiguous(matches: Match[], { app, key }: Wanted): Fault {
  const places = `${matches.slice(0, 3).map(where).join(', ')}${matches.length > 3 ? ' and more' : ''}`;
  const byName = !app && key === undefined ? 'set targetApp, or ' : '';
  return Fault.lasting(
    'ImageAmbiguous',
    `the image could be at ${places}; ${byName}set path to a file, and key to a field, that only one of them has`,
  );
}
