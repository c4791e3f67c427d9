import { Catalog, planFor, Rules, Survey, type Report } from '@kranix/compare';
import type { Consent, Context } from '@kranix/controller';
import { Fault, type KranixDriftAlert } from '@kranix/kranix-api';
import type { Client, Kind } from '@kranix/kube';
import { isLate } from './budget.ts';
import { beyondOwnRole, faultOf, readerOf, writerOf } from './rights.ts';
import type { Knowledge, Snapshot } from './source.ts';

export interface LookoutOptions {
  client: Client;
  consent: Consent;
  onChange: () => void;
  signal: AbortSignal;
}

/** Nothing reports a new CRD, nor a consent to a controller that is limited to some namespaces. */
export const REPLAN_MS = 10_000;
const CATALOG_MS = 600_000;

/** Keeps a survey of the cluster in step with a resource's spec, its commit, and what it may read. */
export class Lookout {
  /** Since when it has had nothing to report. */
  blindSince?: number;
  readonly #options: LookoutOptions;
  #running?: { survey: Survey; account: string | undefined };
  #catalog?: { catalog: Catalog; until: number };
  #planned?: { snapshot: Snapshot; generation: number | undefined; until: number; fault?: Fault };
  #readAt?: number;
  /** The other namespaces whose consent was asked. */
  readonly #hosts = new Set<string>();
  #consents = 0;

  constructor(options: LookoutOptions) {
    this.#options = options;
  }

  reconsider(namespace: string): void {
    if (!this.#hosts.has(namespace)) return;
    this.#consents++;
    this.#planned = undefined;
    this.#options.onChange();
  }

  /** Undefined while there is no commit to compare with, or the watches or dry runs are not done. */
  async look(
    resource: KranixDriftAlert,
    known: Knowledge,
    context: Context,
  ): Promise<Report | Fault | undefined> {
    const sight = await this.#look(resource, known, context);
    this.blindSince = sight ? undefined : (this.blindSince ?? context.now);
    return sight;
  }

  async #look(
    resource: KranixDriftAlert,
    { snapshot, readAt }: Knowledge,
    context: Context,
  ): Promise<Report | Fault | undefined> {
    const { metadata, spec } = resource;
    if (!snapshot || this.#running?.account !== spec.serviceAccountName) this.#stop();
    if (!snapshot) return undefined;
    const survey = (this.#running ??= this.#start(resource)).survey;
    const rules = new Rules(spec);

    const planned = this.#planned;
    const current =
      planned?.snapshot === snapshot &&
      planned.generation === metadata.generation &&
      planned.until > context.now;
    const fault = current ? planned.fault : await this.#plan(resource, { snapshot, survey, rules }, context);
    if (fault) return fault;
    if (readAt !== this.#readAt) survey.retryPreviews();
    this.#readAt = readAt;
    if (!survey.settled) return undefined;

    // The controller's own role cannot make a dry run.
    const mayPreview = spec.serviceAccountName !== undefined || spec.autoReconcile;
    const { client, onChange } = this.#options;
    const budget = { isLate: () => isLate(context), signal: context.signal };
    if (!mayPreview || (await survey.preview(rules, client.as(writerOf(resource)), budget)))
      return survey.report(rules);
    onChange();
    return undefined;
  }

  #start(resource: KranixDriftAlert) {
    const { client, onChange, signal } = this.#options;
    const account = readerOf(resource);
    const survey = new Survey({
      client: account ? client.as(account) : client,
      faultOf: (error, kind, namespace) => faultOf(error, { work: 'read', account, kind, namespace }),
      onChange,
      signal,
    });
    return { survey, account: account?.name };
  }

  #stop(): void {
    this.#running?.survey.stop();
    this.#running = this.#planned = undefined;
  }

  async #plan(
    resource: KranixDriftAlert,
    { snapshot, survey, rules }: { snapshot: Snapshot; survey: Survey; rules: Rules },
    context: Context,
  ): Promise<Fault | undefined> {
    const { client, signal } = this.#options;
    const { namespace = '', generation } = resource.metadata;
    if (!this.#catalog || this.#catalog.until <= context.now)
      this.#catalog = { catalog: new Catalog(client, { signal }), until: context.now + CATALOG_MS };
    const consents = this.#consents;
    const refusal = (kind: Kind, target: string | undefined) =>
      this.#refusal(resource, kind, target, context);
    const plan = await planFor(snapshot.manifests, {
      namespace,
      rules,
      catalog: this.#catalog.catalog,
      refusal,
    });

    const fault = plan instanceof Fault ? plan : undefined;
    if (plan instanceof Fault) survey.stop();
    else survey.follow(plan);
    this.#catalog.catalog.retry();
    if (consents === this.#consents)
      this.#planned = { snapshot, generation, until: context.now + REPLAN_MS, fault };
    return fault;
  }

  async #refusal(
    { metadata, spec }: KranixDriftAlert,
    kind: Kind,
    target: string | undefined,
    context: Context,
  ) {
    if (target !== undefined && target !== metadata.namespace) {
      this.#hosts.add(target);
      const refusal = await this.#options.consent.refusal(metadata.namespace ?? '', target, context);
      if (refusal) return Fault.lasting(refusal.reason, refusal.message);
    }
    return spec.serviceAccountName === undefined ? beyondOwnRole(kind) : undefined;
  }
}
