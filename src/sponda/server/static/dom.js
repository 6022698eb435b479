// Making elements. A string is only ever added as a text node, so nothing from outside becomes markup.

export const byId = (id) => document.getElementById(id);

export const element = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);

export const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (attributes, onclick, ...children) =>
  Object.assign(element("button", { type: "button", ...attributes }, ...children), { onclick });

function filled(node, attributes = {}, children) {
  for (const [name, value] of Object.entries(attributes)) if (value != null) node.setAttribute(name, value);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}
