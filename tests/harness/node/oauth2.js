// An OAuth2 provider on oidc-provider, with one client that has `secret` and uses `method`.
const { settings, resolve, ready, record } = require("./common.js");

import(resolve("oidc-provider")).then(({ default: Provider }) => {
  const provider = new Provider(`http://127.0.0.1:${settings.port}`, {
    clients: [
      {
        client_id: "desk",
        client_secret: settings.secret,
        token_endpoint_auth_method: settings.method,
        grant_types: ["client_credentials"],
        redirect_uris: [],
        response_types: [],
      },
    ],
    clientAuthMethods: [settings.method],
    features: { clientCredentials: { enabled: true } },
    ttl: { ClientCredentials: 30 },
  });
  provider.use(async (context, next) => {
    await next();
    record({ status: context.status, token: context.body?.access_token });
  });
  provider.listen(settings.port, "127.0.0.1", ready);
});
