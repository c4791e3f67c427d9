/** Mounts Vault's database engine at `database/`, connected to this PostgreSQL. */
export async function mountDatabase(vault, postgres) {
  await vault.call('POST', 'sys/mounts/database', { type: 'database' });
  await vault.call('POST', 'database/config/postgres', {
    plugin_name: 'postgresql-database-plugin',
    connection_url: postgres.adminUrl,
    allowed_roles: '*',
  });
}

/** Has each read of `database/creds/<name>` make a PostgreSQL user. */
export const addDatabaseRole = (vault, name, lease = {}) =>
  vault.call('POST', `database/roles/${name}`, {
    db_name: 'postgres',
    creation_statements: `CREATE ROLE "{{name}}" LOGIN PASSWORD '{{password}}' VALID UNTIL '{{expiration}}'`,
    default_ttl: '1h',
    ...lease,
  });
