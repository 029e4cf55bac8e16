const domNode = document.getElementById("api");

// By default, Swagger UI sends the schema's address to a validator on another host.
SwaggerUIBundle({ domNode, url: domNode.dataset.schema, validatorUrl: null });
