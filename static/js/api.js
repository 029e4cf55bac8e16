const domNode = document.getElementById("api");

// Swagger UI's own layout would put a second <main> inside the page's, and skip a level of headings.
function withinThePage({ React: { createElement } }) {
  function Layout({ getComponent }) {
    const part = (name) => createElement(getComponent(name, true));
    const heading = createElement("h2", { className: "visually-hidden" }, "Operations");
    const above = ["SvgAssets", "errors", "InfoContainer", "AuthorizeBtnContainer"].map(part);
    return createElement("div", { className: "swagger-ui" }, ...above, heading, part("operations"), part("Models"));
  }
  return { components: { Layout } };
}

// By default, Swagger UI sends the schema's address to a validator on another host.
SwaggerUIBundle({ domNode, url: domNode.dataset.schema, validatorUrl: null, plugins: [withinThePage], layout: "Layout" });
