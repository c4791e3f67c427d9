import { Event } from '@kranix/kube';
import { isWrite, waitFor } from '@kranix/tools';
import { conditionOf } from './user.ts';

/** The name of a namespace's LimitRange and NetworkPolicy. */
export const SHARED = 'policy.kranix.io';

/** Waits for a status about the resource's current generation, with this reason. */
export const untilReason = (user, kind, name, reason, holds = () => true) =>
  user.until(
    kind,
    name,
    (resource) =>
      resource.status.observedGeneration === resource.metadata.generation &&
      conditionOf(resource).reason === reason &&
      holds(resource),
    30_000,
  );

/** In any namespace, since the Events of a cluster-scoped resource are in `default`. */
export const untilEventAbout = (user, { metadata: { uid } }, reason, text = '') =>
  waitFor(`Event ${reason}`, async () => {
    const pages = await Array.fromAsync(user.client.list(Event, { fieldSelector: `regarding.uid=${uid}` }));
    return pages
      .flatMap(({ items }) => items)
      .find((event) => event.reason === reason && event.note.includes(text));
  });

/** The tenancy controller's requests to change anything but its Lease. */
export async function tenancyWrites(server) {
  return (await server.requests())
    .filter(isWrite)
    .filter(({ user, resource }) => user.endsWith('-tenancy') && resource !== 'leases');
}

/** Has the API server refuse writes of `resource` in the user's namespace. Resolves to a way to stop that. */
export async function refuseWrites(user, resource, probe) {
  const apiVersion = 'admissionregistration.k8s.io/v1';
  const metadata = { name: user.namespace };
  const matchConstraints = {
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': user.namespace } },
    resourceRules: [
      { apiGroups: ['*'], apiVersions: ['*'], operations: ['CREATE', 'UPDATE'], resources: [resource] },
    ],
  };
  await user.applyObject({
    apiVersion,
    kind: 'ValidatingAdmissionPolicy',
    metadata,
    spec: { matchConstraints, validations: [{ expression: 'false', message: 'frozen for the audit' }] },
  });
  await user.applyObject({
    apiVersion,
    kind: 'ValidatingAdmissionPolicyBinding',
    metadata,
    spec: { policyName: metadata.name, validationActions: ['Deny'] },
  });
  const refuses = () =>
    probe().then(
      () => false,
      ({ message }) => message.includes('frozen'),
    );
  await waitFor('the refusal', refuses);
  return async () => {
    await user.kubectl('delete', 'validatingadmissionpolicybinding', metadata.name);
    await waitFor('the end of the refusal', async () => !(await refuses()));
  };
}
