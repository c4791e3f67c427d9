import { expectUnderCap, fuzzing, mutated, mutatedBytes, oddKey, textOf } from '@kranix/fuzz';
import * as fc from 'fast-check';
import { stringify } from 'yaml';
import { encode } from './decode.ts';
import { editableDocuments } from './edit/editable-document.ts';
import { Uneditable } from './edit/uneditable.ts';
import { parseManifests } from './parse.ts';

const word = textOf([...'a1 :#-"\'{[,\\é😀\n', 'yes', '---', '0x'], 0, 4);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(word, fc.integer(), fc.constantFrom(null, true, 0.5)),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.oneof(oddKey, word), tie('value'), { maxKeys: 3 }),
  ),
}));
const object = value.map((spec) => ({ apiVersion: 'v1', kind: 'A', spec }));

const SAMPLE = `# A comment
apiVersion: v1
kind: A
metadata: {name: "a", labels: {app: 'web'}}
base: &base
  image: web:1 # pinned
  args: [-f, "x y", 0644]
spec:
  <<: *base
  script: |
    one
  list:
  - name: a
    tag: 1.10
`;
const TOKENS = [
  ...":-[]{},&*!|>#%?'",
  ': ',
  '\n  ',
  '\n---\n',
  '\n...\n',
  '*base',
  '&base ',
  '<<: ',
  '!!int ',
];
const damaged = mutated(fc.constant(SAMPLE), TOKENS);

it('reads back objects that were written as JSON or YAML, in any encoding and with any line ends', async () => {
  const spell = fc.constantFrom(
    (all) => all.map((each) => JSON.stringify(each, null, 2)).join('\n'),
    (all) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items: all }),
    (all) => all.map((each) => stringify(each, { defaultStringType: 'QUOTE_DOUBLE' })).join('---\n'),
    (all) =>
      all
        .map((each) => stringify(each, { defaultStringType: 'QUOTE_SINGLE', collectionStyle: 'flow' }))
        .join('---\n'),
  );
  const encoding = fc.constantFrom('utf-8', 'utf-16le', 'utf-16be');
  const objects = fc.array(object, { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(objects, spell, encoding, fc.constantFrom('\n', '\r\n'), (all, write, name, end) => {
      const { manifests, problems } = parseManifests(
        encode(`\ufeff${write(all).replaceAll('\n', end)}`, name),
        'a',
      );
      expect(problems).toEqual([]);
      expect(JSON.stringify(manifests.map((each) => each.object))).toBe(JSON.stringify(all));
    }),
    fuzzing(80),
  );
});

it('gives each problem of a damaged file a line and a fix, and still reads the next document', async () => {
  const next = Buffer.from('\n---\napiVersion: v1\nkind: Next\n');
  const content = fc.oneof(
    damaged.map((text) => Buffer.from(text)),
    mutatedBytes(Buffer.from(SAMPLE)),
  );
  await fc.assert(
    fc.property(content, (bytes) => {
      const file = Buffer.concat([Buffer.from('\n'), bytes, next]);
      const { manifests, problems } = parseManifests(file, 'a');
      expect(manifests.at(-1).object.kind).toBe('Next');
      for (const { line, message } of problems) {
        expect(message).toMatch(/; \w/);
        expect(line).toBeGreaterThan(0);
        expect(line).toBeLessThan(String(file).split(/\r\n?|\n/).length - 2);
      }
    }),
    fuzzing(150),
  );
});

it('edits one value of a damaged file and no other, or says that it cannot', async () => {
  const path = fc.constantFrom(
    ['metadata', 'name'],
    ['metadata', 'labels', 'app'],
    ['spec', 'image'],
    ['spec', 'list', 0, 'tag'],
  );
  const others = (document) =>
    JSON.stringify([document.valueAt(['base']), document.valueAt(['spec', 'script'])]);
  await fc.assert(
    fc.asyncProperty(damaged, path, word, fc.nat(2), async (text, at, to, how) => {
      try {
        const [document] = await editableDocuments(Buffer.from(text), (each) => each.includes('kind'));
        if (document?.textAt(at) === undefined) return;
        const edited = await [
          () => document.replace(at, to),
          () => document.insert(at, 'new', to),
          () => document.remove(at),
        ][how]();
        const [again] = await editableDocuments(edited.content, (each) => each.includes('kind'));
        expect(again.textAt(how === 1 ? at.with(-1, 'new') : at) ?? '').toBe(how === 2 ? '' : to);
        expect(others(again)).toBe(others(document));
      } catch (error) {
        if (!(error instanceof Uneditable)) throw error;
        expect(error.message).toMatch(/; \w/);
      }
    }),
    fuzzing(100),
  );
});

it('refuses what is far past a limit, in little memory', () =>
  expectUnderCap({ from: import.meta.dirname, modules: ['./index.ts'], mib: 128 }, [
    ['a file with no end', ({ readManifests }) => readManifests(['/dev/zero']), /is larger than 64 MiB/],
    [
      'an alias bomb',
      ({ parseManifests }) =>
        parseManifests(
          Array.from({ length: 60 }, (_, n) => `- &a${n + 1} [*a${n}, *a${n}]`)
            .join('\n')
            .replaceAll('*a0', 'a'),
          'a',
        ),
      /aliases expand to more than 400000 values/,
    ],
    [
      'many aliases of a long text',
      ({ parseManifests }) => parseManifests(`a: &a ${'a'.repeat(2 ** 20)}\nb: [${'*a,'.repeat(5000)}]`, 'a'),
      /aliases expand to more than 64 MiB of text/,
    ],
    [
      'deep nesting',
      ({ parseManifests }) => parseManifests(`${'['.repeat(20_000)}${']'.repeat(20_000)}`, 'a'),
      /nested too deeply/,
    ],
    [
      'a document to edit with a million tokens',
      ({ editableDocuments }) => editableDocuments(Buffer.from(`[${'1,'.repeat(2 ** 19)}]`), () => true),
      /^throws the document has more than 150,000 YAML tokens/,
    ],
    [
      'a document to edit that needs a repair on every line',
      ({ editableDocuments }) => editableDocuments(Buffer.from('a: "b\nc"\n'.repeat(5000)), () => true),
      /^throws (the document takes more than 3 s of CPU|there was too little CPU)/,
    ],
    [
      'a file to edit with a million documents',
      ({ editableDocuments }) => editableDocuments(Buffer.from('---\n'.repeat(2 ** 20)), () => false),
      /^\[\]$/,
    ],
  ]));
