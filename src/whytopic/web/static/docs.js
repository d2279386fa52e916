// Start Swagger UI. The content security policy forbids the inline script of FastAPI's own page.

import { call } from "./client.js";
import { authorization } from "./token.js";

async function withToken(request) {
  if (request.loadSpec || request.headers.Authorization) return request;
  await call("GET", "/api/health"); // asks for the token, if the server wants one
  Object.assign(request.headers, authorization());
  return request;
}

SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#reference",
  tryItOutEnabled: true,
  validatorUrl: null,
  requestInterceptor: withToken,
});
