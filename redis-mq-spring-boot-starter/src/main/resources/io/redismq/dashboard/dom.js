// Builds elements. Strings only ever become text nodes, so nothing from Redis can become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...present(children));
  return element;
}

const present = children => children.flat(Infinity).filter(child => child != null && child !== false && child !== '');

export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** Makes `parent` hold `children`, touching only what differs, so that focus, selection and clicks survive. */
export function update(parent, ...children) {
  const wanted = present(children).map(child => (child instanceof Node ? child : new Text(child)));
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(node);
    else if (!(old instanceof Element && old.cloneNode().isEqualNode(node.cloneNode()))) {
      if (!old.isEqualNode(node)) old.replaceWith(node);
    } else update(old, ...node.childNodes);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}
