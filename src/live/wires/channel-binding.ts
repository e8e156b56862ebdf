import type pg from 'pg';

const BOUND_MECHANISM = 'SCRAM-SHA-256-PLUS';
const UNBOUND = 'channel binding is required, and the server does not log in with it';

/**
 * Logs in with channel binding or not at all. pg only prefers it, so these listeners, which run ahead of pg's own,
 * drop the connection before a password can go out in any other way.
 */
export async function connectBound(client: pg.Client): Promise<void> {
  const { connection } = client;
  const drop = (): void => {
    connection.stream.destroy(new Error(UNBOUND));
  };
  // pg fails the login unless this last message proves that the server knows the password.
  let isProven = false;
  connection.on('authenticationSASLFinal', () => {
    isProven = true;
  });
  connection.on('authenticationCleartextPassword', drop).on('authenticationMD5Password', drop);
  connection.on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
    if (!mechanisms.includes(BOUND_MECHANISM)) drop();
  });
  await client.connect();
  if (!isProven) throw new Error(UNBOUND);
}
