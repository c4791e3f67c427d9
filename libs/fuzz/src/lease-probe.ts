import { setImmediate } from 'node:timers/promises';

/** Shows whether slow parses leave the event loop enough turns to renew a Lease between them. It takes no real time. */
export class LeaseProbe {
  readonly happened: ('parsed' | 'renewed')[] = [];
  #now = performance.now();

  /** To stand in for `performance.now`. */
  readonly now = (): number => this.#now;

  /** To be called in each parse, which then seems to have taken `ms`. */
  parsed(ms: number): void {
    this.#now += ms;
    this.happened.push('parsed');
    void this.#renew();
  }

  async #renew(): Promise<void> {
    for (let turn = 0; turn < 10; turn++) await setImmediate();
    this.happened.push('renewed');
  }
}
