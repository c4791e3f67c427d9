import { Annotation, defaults, Label, type AppSpec, type KranixApp } from '@kranix/kranix-api';
import { controllerOf, ControllerRevision, isApiError, keyOf, withoutBookkeeping } from '@kranix/kube';
import type { CallOptions, Client, Cluster, Informer, Metadata, PodTemplate } from '@kranix/kube';
import { MANAGED_BY_KRANIX, ownerOf, ownerReferenceTo } from '@kranix/workload';

/** The `data` of a ControllerRevision. Later releases must go on reading it. */
export interface Frozen {
  spec: AppSpec;
  template: PodTemplate;
}

/** Each app's revisions, frozen in ControllerRevisions beside it. */
export class History {
  readonly #client: Client;
  readonly #cache: Informer<ControllerRevision>;
  readonly #byApp: (key: string) => ControllerRevision[];

  constructor(cluster: Cluster) {
    this.#client = cluster.client;
    this.#cache = cluster.informer(ControllerRevision, {
      labelSelector: MANAGED_BY_KRANIX,
      trim: withoutBookkeeping,
    });
    this.#byApp = this.#cache.index((stored) =>
      ownerOf(stored) === appKeyOf(stored) ? [appKeyOf(stored)] : [],
    );
  }

  /** Calls back with the key of an app that has lost a revision. */
  onLoss(listener: (key: string) => void): void {
    this.#cache.onChange((after, before) => {
      if (!after && before) listener(appKeyOf(before));
    });
  }

  of(app: KranixApp): Map<string, Frozen> {
    const frozen = new Map<string, Frozen>();
    for (const stored of this.#byApp(keyOf(app.metadata))) {
      const { spec, template } = (stored.data ?? {}) as Partial<Frozen>;
      if (spec && template) frozen.set(revisionIn(stored), { spec, template });
    }
    return frozen;
  }

  async freeze(app: KranixApp, revision: string, data: Frozen, options: CallOptions): Promise<void> {
    const metadata = metadataOf(app, revision);
    const numbers = this.#byApp(keyOf(app.metadata)).map((stored) => stored.revision);
    try {
      const stored = { metadata, data, revision: Math.max(0, ...numbers) + 1 };
      await this.#cache.write(metadata, () => this.#client.applyNew(ControllerRevision, stored, options));
    } catch (error) {
      if (isApiError(error, 409)) await this.#recover(app, metadata, options);
      // Even when recovered: the pass has to start again, from the template that was frozen first.
      throw error;
    }
  }

  /** Drops the oldest revisions past the app's limit, and re-adopts the rest after a restore. */
  async tidy(app: KranixApp, inUse: (string | undefined)[], options: CallOptions): Promise<void> {
    const all = this.#byApp(keyOf(app.metadata));
    const expired = all
      .filter((stored) => !inUse.includes(revisionIn(stored)))
      .sort((a, b) => b.revision - a.revision)
      .slice(app.spec.rollout?.revisionHistoryLimit ?? defaults.revisionHistoryLimit);
    for (const stored of all) {
      if (expired.includes(stored)) {
        await this.#client.delete(ControllerRevision, stored.metadata, options);
      } else if (controllerOf(stored)?.uid !== app.metadata.uid) {
        await this.#claim(metadataOf(app, revisionIn(stored)), options);
      }
    }
  }

  /** A revision that exists but is not in the cache has lost its labels, or is not ours. */
  async #recover(app: KranixApp, metadata: Metadata, options: CallOptions): Promise<void> {
    const live = await this.#client.get(ControllerRevision, metadata, options);
    if (!live) return;
    const ours = ownerOf(live) === keyOf(app.metadata);
    if (!ours || !(live.data as Partial<Frozen> | undefined)?.template) {
      throw new Error(`ControllerRevision ${keyOf(metadata)} exists and is not this app's; delete it`);
    }
    await this.#claim(metadata, options);
  }

  async #claim(metadata: Metadata, options: CallOptions): Promise<void> {
    await this.#cache.write(metadata, () => this.#client.patch(ControllerRevision, { metadata }, options));
  }
}

function metadataOf(app: KranixApp, revision: string): Metadata {
  const { name, namespace } = app.metadata;
  const owner = ownerReferenceTo(app);
  return {
    name: `${name}-${revision}`,
    namespace,
    labels: { [Label.managedBy]: 'kranix', [Label.app]: name, [Label.revision]: revision },
    annotations: { [Annotation.owner]: keyOf(app.metadata) },
    ownerReferences: owner && [owner],
  };
}

/** The name is `<app>-<revision>`, and unlike a label it cannot be edited. */
function appKeyOf({ metadata: { name, namespace } }: ControllerRevision): string {
  return keyOf({ namespace, name: name.slice(0, name.lastIndexOf('-')) });
}

function revisionIn({ metadata: { name } }: ControllerRevision): string {
  return name.slice(name.lastIndexOf('-') + 1);
}
