import { Consent, GateRuns, Policies, type Controller } from '@kranix/controller';
import { createCoreClient } from '@kranix/core-client';
import { KranixApp } from '@kranix/kranix-api';
import { keyOf } from '@kranix/kube';
import { prometheusOf } from '@kranix/prometheus';
import { ownerKey, podNamespaceOf } from '@kranix/workload';
import { Examiner } from './analysis/examiner.ts';
import { vettingBy } from './analysis/vetting.ts';
import { DependencyGraph } from './dependencies/graph.ts';
import { Dns } from './dns/index.ts';
import type { Visit } from './federation/entry.ts';
import { Lanes } from './federation/lanes.ts';
import { paced } from './federation/pace.ts';
import { isFleet, placesOf } from './federation/roster.ts';
import { appKeyIn, inquiryKeyOf } from './federation/visit.ts';
import { History } from './history.ts';
import { finalize, reconcile, statusWhenBlocked } from './reconcile.ts';
import { Collector } from './usage/collector.ts';
import { familiesOf } from './usage/series.ts';

export const appController: Controller<KranixApp> = {
  name: 'app',
  for: KranixApp,
  setUp(runtime) {
    const { config, cluster, resources, enqueue, log } = runtime;
    const prometheus = prometheusOf(config.prometheus);
    const core = createCoreClient(config.core, cluster, {
      prometheus,
      log,
      namespace: config.operator.leader_election_namespace,
    });
    const inTurn = paced(enqueue);
    const deps = {
      core,
      history: new History(cluster),
      consent: new Consent('apps', runtime),
      policies: new Policies(cluster),
      graph: new DependencyGraph(runtime),
      examiner: new Examiner(
        { prometheus, labels: config.prometheus },
        { rules: config.egress, vet: vettingBy(runtime) },
        (key) => enqueue(appKeyIn(key)),
      ),
      gateRuns: new GateRuns(cluster, 'app'),
      lanes: new Lanes<Visit>((key, { result }) => (result === 'unavailable' ? inTurn(key) : enqueue(key))),
      dns: new Dns(cluster.client),
      config,
    };

    const runningIn = resources.index((app) => [podNamespaceOf(app)]);
    const wake = (apps: KranixApp[], priority?: 'resync' | 'change') =>
      apps.forEach(({ metadata }) => enqueue(keyOf(metadata), priority));
    deps.consent.onChange((namespace) =>
      wake(runningIn(namespace).filter(({ metadata }) => metadata.namespace !== namespace)),
    );
    deps.policies.onChange((namespace) => wake(runningIn(namespace)));
    deps.history.onLoss(enqueue);
    deps.gateRuns.onChange(enqueue);
    resources.onChange((after, before) => {
      if (!before || after?.metadata.uid === before.metadata.uid) return;
      for (const { context } of placesOf(before))
        deps.examiner.forget(inquiryKeyOf(keyOf(before.metadata), context));
    });

    const using = resources.index((app) => (isFleet(app) ? placesOf(app).map(({ context }) => context) : []));
    const follow = async (signal: AbortSignal) => {
      let snapshot = true;
      for await (const statuses of core.watch({ signal })) {
        // What comes with core's return is a snapshot too, and must not keep real changes waiting.
        const priority = snapshot || statuses.some(({ id }) => !id) ? 'resync' : 'change';
        for (const { id } of statuses) {
          if (id?.name) enqueue(ownerKey(id), priority);
          else if (id) using(id.cluster).forEach(({ metadata }) => inTurn(keyOf(metadata)));
          else wake([...resources.values()], priority);
        }
        snapshot = false;
      }
    };

    const collector = new Collector(runtime, deps);
    runtime.publish(() => familiesOf(collector.readings()));

    return {
      reconcile: (app, context) => reconcile(app, context, deps),
      lead: (signal) => collector.run(signal),
      finalize: (app, context) => finalize(app, context, deps),
      statusWhenBlocked: (app, verdict, context) => statusWhenBlocked(app, verdict, context, deps),
      async watch(signal) {
        await Promise.all([core.run(signal), follow(signal)]);
      },
    };
  },
};
