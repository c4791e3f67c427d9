import * as z from 'zod';
import { dnsLabel, labelValue, qualifiedName } from './fields.ts';

/** What the API server adds, and so what a manifest saved with `kubectl get -o yaml` also has. */
const SERVER_FIELDS = [
  'uid',
  'resourceVersion',
  'generation',
  'generateName',
  'selfLink',
  'creationTimestamp',
  'deletionTimestamp',
  'deletionGracePeriodSeconds',
  'finalizers',
  'ownerReferences',
  'managedFields',
];

/** The schema of a whole manifest. Its status is not the author's, so it is not judged. */
export function manifestSchema<Spec extends z.ZodType>(name: z.ZodString, spec: Spec) {
  return z.strictObject({
    apiVersion: z.string().optional(),
    kind: z.string().optional(),
    metadata: z.strictObject({
      name,
      namespace: dnsLabel.optional(),
      labels: z.record(qualifiedName, labelValue).optional(),
      annotations: z.record(z.string(), z.string()).optional(),
      ...Object.fromEntries(SERVER_FIELDS.map((field) => [field, z.unknown().optional()])),
    }),
    spec,
    status: z.unknown().optional(),
  });
}
