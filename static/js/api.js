// The API page. Without `validatorUrl: null`, Swagger UI may send the description's address to its makers' validator.
"use strict";

SwaggerUIBundle({
  url: document.currentScript.dataset.description,
  dom_id: "#api",
  validatorUrl: null,
  defaultModelsExpandDepth: 0,
  // The page has its own heading, and there is only one server to choose.
  plugins: [() => ({ components: { InfoContainer: () => null, ServersContainer: () => null } })],
});
