import { setTimeout as sleep } from 'node:timers/promises';
import { crdOf, schemaVersionOf, type KranixKind } from '@kranix/kranix-api';
import { CustomResourceDefinition, isApiError, type Client } from '@kranix/kube';

const POLL_MS = 200;
const MAX_POLLS = 300;

/** Applies a kind's CRD unless a newer one is there, waits until it is served, and says what it did. */
export async function installCrd(client: Client, kind: KranixKind): Promise<string> {
  const crd = crdOf(kind);
  const { name } = crd.metadata;
  let result: string | undefined;
  for (let poll = 0; poll < MAX_POLLS; poll++) {
    const live = await client.get(CustomResourceDefinition, { name });
    const established = live?.status?.conditions?.some(
      ({ type, status }) => type === 'Established' && status === 'True',
    );
    if (result && established) return `${name} ${result}`;
    if (result) await sleep(POLL_MS);
    else result = await write(client, crd, live);
  }
  throw new Error(`${name} was applied but is not served; see "kubectl describe crd ${name}"`);
}

/** Resolves to undefined if the CRD changed since it was read, and so has to be judged again. */
async function write(
  client: Client,
  crd: CustomResourceDefinition,
  live: CustomResourceDefinition | undefined,
) {
  if (live && schemaVersionOf(live) > schemaVersionOf(crd)) {
    return `kept: its schema version ${schemaVersionOf(live)} is newer than this release's ${schemaVersionOf(crd)}`;
  }
  try {
    if (!live) return await client.applyNew(CustomResourceDefinition, crd).then(() => 'created');
    const { resourceVersion } = live.metadata;
    const written = await client.apply(CustomResourceDefinition, {
      ...crd,
      metadata: { ...crd.metadata, resourceVersion },
    });
    return written.metadata.resourceVersion === resourceVersion ? 'unchanged' : 'updated';
  } catch (error) {
    if (isApiError(error, 409)) return undefined;
    throw error;
  }
}
