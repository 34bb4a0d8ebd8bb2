// Starts Swagger UI on this server's contract.

// The contract lists a text as a file's bytes, for code generators. Here it can be typed too.
function withTypedText(contract) {
  const copy = structuredClone(contract);
  for (const { requestBody: body } of Object.values(copy.paths).flatMap(Object.values)) {
    const asFile = body?.content["application/octet-stream"];
    if (asFile) body.content = { "text/plain": { ...asFile, schema: { type: "string" } }, ...body.content };
  }
  return copy;
}

const updateJsonSpec = (update) => (contract) => update(withTypedText(contract));

window.SwaggerUIBundle({
  plugins: [{ statePlugins: { spec: { wrapActions: { updateJsonSpec } } } }],
  url: "openapi.yaml",
  dom_id: "#explorer",
  deepLinking: true,
  displayRequestDuration: true,
  defaultModelsExpandDepth: 0,
  validatorUrl: null,
});
