import * as z from 'zod';
import { timestamp } from './schema/fields.ts';

const condition = z.object({
  type: z.string().describe('Ready, Reconciling or Stalled.'),
  status: z.enum(['True', 'False', 'Unknown']).describe('Whether the condition holds.'),
  reason: z.string().describe('The cause, as one word.'),
  message: z.string().describe('The cause and the fix, for people.'),
  observedGeneration: z.int().describe('The generation of the spec that this is about.'),
  lastTransitionTime: timestamp.describe('When `status` last changed.'),
});

/** The status fields of every kind, which the controller runtime maintains. */
export const commonStatus = z
  .object({
    observedGeneration: z.int().describe('The generation of the spec that this status is about.'),
    conditions: z
      .array(condition)
      .meta({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['type'] })
      .describe('Ready, Reconciling and Stalled, as kstatus reads them.'),
    warnings: z.array(z.string()).describe('Fields that were accepted but have no effect, and why.'),
    lastReconciled: timestamp.describe('When a reconcile last changed something.'),
  })
  .partial();

export type Condition = z.infer<typeof condition>;
export type CommonStatus = z.infer<typeof commonStatus> & { phase?: string };
