import { Script } from 'node:vm';
import { jest } from '@jest/globals';
import { LeaseProbe } from '@kranix/fuzz';
import { Fault } from '@kranix/kranix-api';
import * as fc from 'fast-check';
import { parse } from 'yaml';
import { findImage } from './image-field.ts';

const API = 'example.com/shop/api';
const DIGEST = `sha256:${'ab'.repeat(32)}`;

function find(files, wanted = {}, signal = undefined) {
  const byPath = typeof files === 'string' || Buffer.isBuffer(files) ? { 'app.yaml': files } : files;
  const entries = Object.entries(byPath).map(([path, text]) => ({ path, content: Buffer.from(text) }));
  return findImage('deploy', entries, { repository: API, ...wanted }, signal);
}

async function faultOf(work) {
  const error = await work.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Fault);
  expect([error.passing, error.message.includes('sesame')]).toEqual([false, false]);
  return `${error.reason}: ${error.message}`;
}

/** Writes `to`, reads it back, and writes the first image again. */
async function thereAndBack(name, text, to, wanted) {
  const first = await find({ [name]: text }, wanted);
  const there = await first.withImage(to);
  const second = await find({ [name]: there }, wanted);
  expect(second.image).toBe(to);
  const back = await second.withImage(first.image);
  expect((await find({ [name]: back }, wanted)).image).toBe(first.image);
  return { there: there.toString(), back: back.toString() };
}

const app = (image, metadata = '{name: api}') =>
  `apiVersion: kranix.io/v1alpha1\nkind: KranixApp\nmetadata: ${metadata}\nspec:\n  image: ${image}\n`;

describe('a whole image', () => {
  it.each([
    ['plain, with a comment', (image) => app(`${image}   # ${API}:1`)],
    ['in single quotes', (image) => app(`'${image}'`)],
    ['in double quotes', (image) => app(`"${image}"`)],
    ['on the next line', (image) => app(`# why\n    ${image}`)],
    ['folded', (image) => app(`>- # ${API}:1\n    ${image}\n  # ${API}:1`)],
    ['with a tag and an unused anchor', (image) => app(`&image !!str ${image}`)],
    ['with CRLF and a BOM', (image) => `\uFEFF${app(image).replaceAll('\n', '\r\n')}`],
    ['with CR', (image) => app(image).replaceAll('\n', '\r')],
    ['without a last line end', (image) => app(image).trimEnd()],
    ['after wide characters', (image) => `# 🚀 für\n${app(image)}`],
    ['among aliases', (image) => `${app(image, '{name: &n api}')}  env: {A: *n}\n`],
    ['among broken documents', (image) => `a: {{ b }\n--- # c\n${app(image)}---\n\n---\n\t[\n`],
    ['between a directive and an end marker', (image) => `%YAML 1.1\n---\n${app(image)}...\n`],
    ['in JSON', (image) => JSON.stringify({ kind: 'KranixApp', spec: { image } }, null, '\t')],
    ['in a List', (image) => `kind: List\nitems:\n- kind: KranixApp\n  spec: {image: ${image}}\n`],
    ['after a repeated key', (image) => `${app('old')}  image: ${image}\n`],
  ])('changes alone when it is %s', async (_how, fileWith) => {
    const to = `${API}:2@${DIGEST}`;
    expect(await thereAndBack('app.yaml', fileWith(`${API}:1`), to)).toEqual({
      there: fileWith(to),
      back: fileWith(`${API}:1`),
    });
  });

  it.each([
    ['little', (bytes) => bytes],
    ['big', (bytes) => bytes.swap16()],
  ])('stays in %s-endian UTF-16', async (_end, order) => {
    const fileWith = (image) => order(Buffer.from(`\uFEFF${app(image)}`, 'utf16le'));
    const field = await find(fileWith('a:1'));
    expect(await field.withImage('a:2')).toEqual(fileWith('a:2'));
  });
});

describe('which field', () => {
  const kustomization = (name) => `images:\n- name: other\n- name: ${name}\n  newTag: k\n`;
  const inProd = { app: { name: 'api', namespace: 'prod' } };
  const of = (image, namespace) => app(image, `{name: api, namespace: ${namespace}}`);
  const patch = (metadata) => `kind: KranixApp\nmetadata: ${metadata}\nspec: {replicas: 2}\n`;
  const two = { a: app('a:1'), b: app('b:1', '{name: web}') };

  it.each([
    ['the named app', two, { app: { name: 'web' } }, 'b:1'],
    [
      'the one in the namespace',
      { a: of('a:1', 'test'), b: of('b:1', 'prod'), c: app('c:1') },
      inProd,
      'b:1',
    ],
    ['the one without a namespace', { a: of('a:1', 'test'), c: app('c:1') }, inProd, 'c:1'],
    ['the only one, in any namespace', of('a:1', 'test'), inProd, 'a:1'],
    ['the app and not its patch', { a: patch('{name: api}'), b: app('b:1') }, {}, 'b:1'],
    ['the kustomization first', { ...two, 'x/kustomization.yml': kustomization(API) }, {}, `${API}:k`],
    ['past a kustomization of others', { a: app('a:1'), Kustomization: kustomization('b') }, {}, 'a:1'],
    [
      'an entry by another spelling',
      { 'kustomization.yaml': kustomization('nginx') },
      { repository: 'docker.io/library/nginx' },
      'nginx:k',
    ],
    ['the key first', { a: 'x: a:1', 'kustomization.yaml': kustomization(API) }, { key: 'x' }, 'a:1'],
    ['an index', 'a: [x, {b: "a:1"}]', { key: 'a.1.b' }, 'a:1'],
    ['an index in brackets', 'a: [x, {b: "a:1"}]', { key: '.a[1].b' }, 'a:1'],
    ['a name with a dot', 'a.b: {image: nginx}', { key: String.raw`a\.b.image` }, 'nginx'],
    ['a tag that looks like a number', 'i: {repository: a, tag: 1.10}', { key: 'i.tag' }, 'a:1.10'],
    ['beside an aliased repository', 'r: &r a\ni: {repository: *r, tag: b}', { key: 'i' }, 'a:b'],
  ])('takes %s', async (_what, files, wanted, image) => {
    expect((await find(files, wanted)).image).toBe(image);
  });

  it.each([
    ['no app', 'kind: Service', {}, /^FieldNotFound: deploy has no KranixApp .* set key/],
    ['another app', app('a:1'), { app: { name: 'web' } }, /^FieldNotFound: .* named web .* or targetApp/],
    [
      'only the image of another namespace',
      { a: of('a:1', 'test'), b: patch('{name: api, namespace: prod}') },
      inProd,
      /^FieldNotFound/,
    ],
    ['two apps', two, {}, /^ImageAmbiguous: .* a:5, b:5; set targetApp/],
    ['two apps, one without an image', { a: app('a:1'), b: patch('{name: web}') }, {}, /^ImageAmbiguous/],
    ['a key in two documents', 'x: a:1\n---\nx: a:2', { key: 'x' }, /^ImageAmbiguous: .*yaml:1, app.yaml:3/],
    ['two entries', { Kustomization: `${kustomization(API)}- name: ${API}` }, {}, /^ImageAmbiguous/],
    ['a missing key', 'a: {}', { key: 'a.constructor' }, /^FieldNotFound: .* no image at a.constructor/],
    ['a tag alone', 'imageTag: v1', { key: 'imageTag' }, /^FieldNotFound/],
    ['a map without a tag', 'i: {repository: a}', { key: 'i' }, /^FieldNotFound/],
    ['other text', 'x: open sesame', { key: 'x' }, /^FieldNotFound: app.yaml:1 holds no image/],
    ['a block with a line end', app('|\n    a:1'), {}, /^FieldNotFound: .* on one line/],
    ['an alias', `x: &i a:1\n${app('*i')}`, {}, /^FileNotEditable: app.yaml:6: .* alias/],
    ['a merge', 'x: &x {image: a:1}\nz: {<<: *x}', { key: 'z.image' }, /^FileNotEditable: .* merge key/],
    [
      'an anchor in use',
      'a: &a {image: a:1}\nb: *a',
      { key: 'a.image' },
      /^FileNotEditable: .* changed alone/,
    ],
    ['broken YAML', `---\n${app('*sesame')}`, {}, /^FileNotEditable: app.yaml:6: .*alias/],
    ['a tab', app('a:1').replace('  image', '\timage'), {}, /^FileNotEditable: app.yaml:5: .*tab/],
    ['a no-break space', 'i:\u00A0\n  repository: a\n  tag: b', { key: 'i' }, /^FileNotEditable: .*break/],
    ['Latin-1', Buffer.from(`# für\n${app('a:1')}`, 'latin1'), {}, /^FileNotEditable: .* UTF-8/],
    ['too much', `# ${'x'.repeat(1 << 20)}\n${app('a:1')}`, {}, /^FileNotEditable: .* 1 MiB/],
    ['a tagSuffix', { Kustomization: `${kustomization(API)}  tagSuffix: x` }, {}, /outside newTag/],
  ])('refuses %s', async (_what, files, wanted, fault) => {
    expect(await faultOf(find(files, wanted))).toMatch(fault);
  });
});

describe('Helm values', () => {
  const values = (fields) => `image:\n${fields.replace(/^/gm, '  ')}\nreplicas: 1\n`;

  it.each([
    ['repository: a\ntag: v1 # c', 'b:v2', 'repository: b\ntag: v2 # c'],
    ["repository: a\ntag: ''", `a:2@${DIGEST}`, `repository: a\ntag: '2@${DIGEST}'`],
    ['repository: a\ntag: "1"\ndigest: ""', `a:2@${DIGEST}`, `repository: a\ntag: "2"\ndigest: "${DIGEST}"`],
    ['repository: a\ntag: "1"\ndigest: ""', `a@${DIGEST}`, `repository: a\ntag: ""\ndigest: "${DIGEST}"`],
    [
      'registry: a.io\nrepository: b\ntag: c',
      `${API}:d`,
      'registry: example.com\nrepository: shop/api\ntag: d',
    ],
    [
      'registry: a.io/org\nrepository: b\ntag: c',
      'a.io/org/x:d',
      'registry: a.io/org\nrepository: x\ntag: d',
    ],
    ['registry:\nrepository: b\ntag: c', `${API}:d`, `registry:\nrepository: ${API}\ntag: d`],
  ])('%j takes %s, and is restored', async (before, to, after) => {
    expect(await thereAndBack('values.yaml', values(before), to, { key: 'image' })).toEqual({
      there: values(after),
      back: values(before),
    });
  });

  it.each([
    ['tag:', 'tag: v2'],
    ['tag:   # c', 'tag: v2   # c'],
    ['tag: ~', 'tag: v2'],
    ['tag: 1.0', 'tag: v2'],
  ])('fills in %j', async (before, after) => {
    const { there } = await thereAndBack('v.yaml', values(`repository: a\n${before}`), 'a:v2', {
      key: 'image',
    });
    expect(there).toBe(values(`repository: a\n${after}`));
  });

  it.each(['2', '1.10', '1e3', '1234e567', '0x1F', '0o7', '1_000', '2026-01-31', 'no', 'true', 'null'])(
    'quotes the tag %s',
    async (tag) => {
      const { there } = await thereAndBack('v.yaml', values('repository: a\ntag: b'), `a:${tag}`, {
        key: 'image',
      });
      expect(there).toBe(values(`repository: a\ntag: "${tag}"`));
    },
  );

  it.each([
    ['repository: a\ntag: b', `a@${DIGEST}`, /needs a digest field/],
    ['registry: a.io\nrepository: a\ntag: b', 'nginx:1', /names its registry/],
    ['repository: a\ntag: b', 'a:b\nc: d', /^InvalidImage/],
  ])('%j cannot take %j', async (fields, to, fault) => {
    const field = await find(values(fields), { key: 'image' });
    expect(await faultOf(field.withImage(to))).toMatch(fault);
  });
});

describe('a kustomization', () => {
  const edit = (text, to) => thereAndBack('kustomization.yaml', `images:\n${text}`, to);

  it.each([
    [`- name: ${API}`, `${API}:2@${DIGEST}`, `- name: ${API}\n  newTag: "2"\n  digest: ${DIGEST}`],
    [
      `  - name: ${API} # a\r\n    newTag: v1 # b\r\n`,
      `mirror.io/api:v2@${DIGEST}`,
      `  - name: ${API} # a\r\n    newName: mirror.io/api\r\n    newTag: v2 # b\r\n    digest: ${DIGEST}\r\n`,
    ],
    [
      `- name: x\n  newName: ${API}\n  digest: ${DIGEST}\n`,
      `${API}:v2`,
      `- name: x\n  newName: ${API}\n  newTag: v2\n`,
    ],
    [`- {name: ${API}, newTag: v1}`, `${API}@${DIGEST}`, `- {name: ${API}, digest: ${DIGEST}}`],
    [`- {"name": "${API}" }`, `${API}:v2`, `- {"name": "${API}", "newTag": "v2" }`],
    [`- name: ${API}\n  newTag: a@${DIGEST}`, `${API}:b@${DIGEST}`, `- name: ${API}\n  newTag: b@${DIGEST}`],
  ])('%j takes %s, and is restored', async (before, to, after) => {
    expect(await edit(before, to)).toEqual({ there: `images:\n${after}`, back: `images:\n${before}` });
  });

  it.each([
    [`- digest: ${DIGEST}\n  name: ${API}\n`, `- name: ${API}\n  newTag: v2\n`],
    [`- name: ${API}\n  digest: ${DIGEST} # c\n`, `- name: ${API}\n  newTag: v2\n  digest: "" # c\n`],
  ])('%j loses its digest, and no comment', async (before, after) => {
    expect((await edit(before, `${API}:v2`)).there).toBe(`images:\n${after}`);
  });
});

it('writes any image into any layout, and changes no other line', async () => {
  const tag = fc.oneof(fc.stringMatching(/^\w[-\w.]{0,6}$/), fc.stringMatching(/^\d[-\d.e_x]{0,5}$/));
  const image = fc.record({
    name: fc.constantFrom(API, 'mirror.io:5000/api'),
    tag,
    digest: fc.constantFrom('', DIGEST),
  });
  const layout = fc.record({
    kind: fc.constantFrom('whole', 'helm', 'kustomize'),
    quote: fc.constantFrom('"', "'", ''),
    comment: fc.constantFrom('', ' # tag: 1'),
    indent: fc.constantFrom(' ', '    '),
    eol: fc.constantFrom('\n', '\r\n'),
    start: fc.constantFrom('', '\uFEFF', '---\n', '\uFEFF# é\na: 1\n---\n'),
    end: fc.constantFrom('', '\n', '\n\n# end', '\nz: [&z 1,   *z]\n'),
  });
  const whole = ({ name, tag, digest }) => `${name}:${tag}${digest && `@${digest}`}`;

  const holds = async (from, to, { kind, quote, comment, indent, eol, start, end }) => {
    const fieldsOf = ({ name, tag, digest }) =>
      ({
        whole: { ref: whole({ name, tag, digest }) },
        helm: { repository: name, tag, digest },
        kustomize: {
          name: API,
          ...(name !== API && { newName: name }),
          newTag: tag,
          ...(digest && { digest }),
        },
      })[kind];
    // Without its quotes, this tag is no tag.
    fc.pre(!/^null$/i.test(from.tag));
    const lines = Object.entries(fieldsOf(from)).map(
      ([key, value]) => `${indent}${key}: ${quote}${value}${quote}${comment}`,
    );
    const [head, tail] = [`${start}images:\n-\n`, end].map((text) => text.replaceAll('\n', eol));
    const key = { whole: 'images.0.ref', helm: 'images.0' }[kind];
    const { there } = await thereAndBack('kustomization.yaml', head + lines.join(eol) + tail, whole(to), {
      key,
    });

    expect([there.startsWith(head), there.endsWith(tail)]).toEqual([true, true]);
    const middle = there.slice(head.length, there.length - tail.length);
    expect(middle.split(eol).filter((line) => !new RegExp(`^${indent}\\w+:.*$`).test(line))).toEqual([]);
    expect(middle.split(' # tag: 1')).toHaveLength(comment ? lines.length + 1 : 1);
    const set = (fields) => Object.entries(fields).filter(([, value]) => value);
    const written = Object.fromEntries(
      set(parse(middle, { schema: from.tag === to.tag ? 'failsafe' : 'core' })),
    );
    expect(written).toEqual(Object.fromEntries(set(fieldsOf(to))));
  };
  await fc.assert(fc.asyncProperty(image, image, layout, holds), { seed: 7, numRuns: 200 });
});

describe('slow documents', () => {
  afterEach(() => jest.restoreAllMocks());

  it('are given up on when there are many', async () => {
    jest.spyOn(process, 'threadCpuUsage').mockReturnValue({ user: 2e6, system: 0 });
    expect(await faultOf(find('kind: KranixApp\n---\n'.repeat(10)))).toMatch(
      /^FileNotEditable: .* takes over 5 s of CPU to search/,
    );
  });

  it('do not hold up a leader that is stopping', async () => {
    const stop = new AbortController();
    const searching = find('kind: KranixApp\n---\n'.repeat(10), {}, stop.signal);
    stop.abort(new Error('stopped'));
    await expect(searching).rejects.toThrow('stopped');
  });

  it('are not blamed for a busy machine, and leave time to renew the Lease after each parse', async () => {
    const probe = new LeaseProbe();
    jest.spyOn(performance, 'now').mockImplementation(probe.now);
    const { runInContext } = Script.prototype;
    jest.spyOn(Script.prototype, 'runInContext').mockImplementation(function (...args) {
      probe.parsed(3000);
      return runInContext.apply(this, args);
    });

    // Long enough to be parsed under a timeout.
    const long = (text) => `${text}\n#${'-'.repeat(10_000)}\n`;
    const files = { a: long('# image'), b: long('# image'), c: long('image: {repository: a, tag: b}') };
    expect((await find(files, { key: 'image' })).image).toBe('a:b');
    // Three to search, and one for the edit that is tried.
    expect(probe.happened).toEqual(Array(4).fill(['parsed', 'renewed']).flat());
  });
});
