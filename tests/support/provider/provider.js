// A real OpenID provider on loopback, with made-up people: node provider.js PORT REDIRECT SECRET
// Any password will do. Whoever is typed has that address, unverified if it ends in a question mark.
import Provider from 'oidc-provider';

const [port, redirect, secret] = process.argv.slice(2);
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: 'hub', client_secret: secret, redirect_uris: [redirect] }],
  claims: { email: ['email', 'email_verified'] },
  findAccount: (_, sub) => ({
    accountId: sub,
    claims: () => ({ sub, email: sub.replace('?', ''), email_verified: !sub.endsWith('?') }),
  }),
});
// Its own pages would fetch a font from the internet.
provider.use((context, next) => {
  context.set('Content-Security-Policy', "default-src 'self' 'unsafe-inline'");
  return next();
});
provider.listen(Number(port), '127.0.0.1');
