/** Kubelet settings for both kinds of cluster. Tests wait on restarts, whose back-off would reach 5 minutes. */
export const kubeletSettings = {
  featureGates: { KubeletCrashLoopBackOffMax: true },
  crashLoopBackOff: { maxContainerRestartPeriod: '5s' },
};
