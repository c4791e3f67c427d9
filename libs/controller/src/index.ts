export { loadConfig, type Config } from './config.ts';
export { Consent } from './consent.ts';
export type { Context, Controller, Outcome, Runtime } from './controller.ts';
export { installCrd } from './install-crds.ts';
export { main } from './main.ts';
export { runControllers } from './run.ts';
export { ready, reconciling, stalled, struggling, type Verdict } from './verdict.ts';
