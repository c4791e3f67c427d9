// Addresses inside the sandbox. Every cluster has a network of its own, so they never clash.
export const nodeName = 'kranix';
export const nodeIp = '10.200.0.1';
export const podCidr = '10.244.0.0/16';
export const apiServerPort = 6443;
export const registryPort = 5000;

/** The `kubernetes` Service, which takes the first address of the Service range. */
export const apiServiceIp = '10.96.0.1';
