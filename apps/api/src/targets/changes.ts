// Writes and deletes the targets that are the API's own.
import { EgressError, targetOf } from '@kranix/egress';
import { FINALIZER, hasGraphEnded, hasRunEnded, KranixChaosGraph, KranixChaosRun } from '@kranix/kranix-api';
import { isApiError, Secret } from '@kranix/kube';
import type { Context } from '../context.ts';
import { Refusal } from '../http/errors.ts';
import { refuseTwin, whileClaiming, type Identity } from './claims.ts';
import type { KnownCluster } from './directory.ts';
import { accessIn } from './kubeconfig.ts';
import { ownTargetIn, secretOf, type OwnTarget } from './secret.ts';

export const MAX_TARGETS = 200;
const RESOLVE_MS = 3000;

export const identityOf = ({ uuid, name, kubeconfig }: OwnTarget): Identity => ({
  uuid,
  name,
  url: accessIn(kubeconfig).cluster.server,
});

/** Refuses with 409 if it is the hub, or belongs to an admin of the hub. */
export function ownedIn({ name, secret }: KnownCluster): { own: OwnTarget; secret: Secret } {
  if (!secret)
    throw new Refusal(409, `${name} is the hub, which is always a target and has nothing to change`);
  const own = ownTargetIn(secret);
  if (own) return { own, secret };
  const way = `"kranix cluster", or in Secret ${secret.metadata.namespace}/${secret.metadata.name}`;
  throw new Refusal(409, `cluster ${name} belongs to an admin of the hub, who can change it with ${way}`);
}

/** Refuses whatever `saveTarget` would, as the clusters stand in `known`. It writes nothing. */
export async function checkTarget(target: OwnTarget, known: KnownCluster[], context: Context): Promise<void> {
  const wanted = identityOf(target);
  const before = known.find(({ uuid }) => uuid === target.uuid);
  if (before) ownedIn(before);
  else if (known.filter(({ origin }) => origin === 'api').length >= MAX_TARGETS)
    throw new Refusal(409, `there are ${MAX_TARGETS} targets already; delete some`);
  refuseTwin(wanted, known);
  await refuseDestination(new URL(wanted.url), context);
  if (before && (before.name !== wanted.name || before.url !== wanted.url))
    await refuseInUse(before.name, context);
}

/** Makes it, or replaces the one in `known` that has its uuid. */
export async function saveTarget(target: OwnTarget, known: KnownCluster[], context: Context): Promise<void> {
  const { client, home, config } = context;
  await checkTarget(target, known, context);
  const before = known.find(({ uuid }) => uuid === target.uuid)?.secret;
  const secret = secretOf(target, { home, admits: config.api.chaos_namespace }, before);
  await whileClaiming(identityOf(target), context, (signal) =>
    before ? client.replace(Secret, secret, { signal }) : client.create(Secret, secret, { signal }),
  ).catch((error: unknown) => {
    if (!isApiError(error, 404, 409)) throw error;
    throw overtaken(target.name);
  });
}

export async function deleteTarget(cluster: KnownCluster, context: Context): Promise<void> {
  const { secret } = ownedIn(cluster);
  await refuseInUse(cluster.name, context);
  // An admin of the hub may have made it theirs meanwhile.
  const ifVersion = secret.metadata.resourceVersion;
  if (!(await context.client.delete(Secret, secret.metadata, { ifVersion }))) throw overtaken(cluster.name);
}

const overtaken = (name: string) =>
  new Refusal(409, `someone else has just changed cluster ${name}; look at it, and try again`);

/** A name that does not resolve yet is taken, since each connection is guarded too. */
async function refuseDestination(url: URL, { egress }: Context): Promise<void> {
  const { host, port } = targetOf(url);
  await egress.resolve(host, port, { deadlineMs: RESOLVE_MS }).catch((error: unknown) => {
    if (!(error instanceof EgressError)) throw error;
    if (error.kind === 'denied') throw new Refusal(400, error.message);
  });
}

/** A run knows its cluster by name. It could no longer undo its fault, or would hit one that nobody chose. */
async function refuseInUse(name: string, { client, config }: Context): Promise<void> {
  const selection = { namespace: config.api.chaos_namespace };
  const noneWithoutCrd = (error: unknown) => {
    if (!isApiError(error, 404)) throw error;
    return [];
  };
  const [runs, graphs] = await Promise.all([
    client.listAll(KranixChaosRun, selection).catch(noneWithoutCrd),
    client.listAll(KranixChaosGraph, selection).catch(noneWithoutCrd),
  ]);
  const user = [
    ...graphs.filter(({ status }) => !hasGraphEnded(status)),
    ...runs.filter(
      ({ status, metadata }) => !hasRunEnded(status) || metadata.finalizers?.includes(FINALIZER),
    ),
  ].find(({ spec }) => spec.clusters?.includes(name));
  if (!user) return;
  throw new Refusal(
    409,
    `run ${user.metadata.name} is still using cluster ${name}; wait for it, or cancel it`,
  );
}
