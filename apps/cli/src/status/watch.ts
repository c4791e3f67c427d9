import { KranixApp } from '@kranix/kranix-api';
import { Informer, isApiError, messageOf, withoutBookkeeping, type Client } from '@kranix/kube';
import { explainListError } from '../cluster/connect.ts';
import { fieldSelectorOf, type Query } from './query.ts';

export interface WatchOptions {
  /** While there is an `outage`, it gives the cause, and the apps are as last seen. */
  onChange: (apps: KranixApp[], outage: string | undefined) => void;
  signal: AbortSignal;
}

/** Follows apps, through any loss of contact, until `signal` aborts. */
export async function watchApps(client: Client, query: Query, options: WatchOptions): Promise<void> {
  const refused = new AbortController();
  let contact: 'not yet' | 'in contact' | { outage: string } = 'not yet';
  let pending: NodeJS.Immediate | undefined;

  // Deferred, so that a burst of events, such as a list, is reported once.
  const report = () => {
    pending ??= setImmediate(() => {
      pending = undefined;
      options.onChange([...informer.values()], typeof contact === 'object' ? contact.outage : undefined);
    });
  };

  const informer = new Informer<KranixApp>(client, KranixApp, {
    namespaces: query.namespace === undefined ? [] : [query.namespace],
    fieldSelector: fieldSelectorOf(query),
    trim: withoutBookkeeping,
    onListed() {
      contact = 'in contact';
      report();
    },
    onError(cause) {
      const error = explainListError(cause, KranixApp, client);
      // A server that is starting may refuse anything, but one that has just answered a list means it.
      const forbidden = contact === 'in contact' && isApiError(error, 403);
      if (contact === 'not yet' || forbidden) {
        refused.abort(error);
      } else {
        contact = { outage: messageOf(error) };
        report();
      }
    },
  });
  informer.onChange(report);

  await informer.run(AbortSignal.any([options.signal, refused.signal]));
  refused.signal.throwIfAborted();
}
