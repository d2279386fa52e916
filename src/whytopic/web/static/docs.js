// Start Swagger UI. The content security policy forbids the inline script of FastAPI's own page.

import { call } from "./client.js";

async function withToken(request) {
  if (request.loadSpec) return request;
  await call("GET", "/api/health"); // asks for the token, if the server wants one
  const token = sessionStorage.getItem("token");
  if (token) request.headers.Authorization = `Bearer ${token}`;
  return request;
}

SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#reference",
  tryItOutEnabled: true,
  validatorUrl: null,
  requestInterceptor: withToken,
});
