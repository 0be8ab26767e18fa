// Builds elements. Strings always become text nodes, so that users' text is never parsed as HTML.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * An attribute whose value is a function, such as `onclick`, becomes a listener.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  setChildren(element, ...children);
  return element;
}

/**
 * Replaces the children, leaving out those that are absent or empty.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function setChildren(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) {
    if (child || child === 0) element.append(typeof child === "number" ? String(child) : child);
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const ICONS = {
  start: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  forward: "M9 5l8 7-8 7",
  end: "M18 5v14M6 5l8 7-8 7",
  flip: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
  warning: "M12 3L2 20h20zM12 10v4M12 17v0",
  theme: "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z",
};

/**
 * @param {keyof typeof ICONS} icon
 * @param {string} label
 * @param {() => void} onclick
 */
export function iconButton(icon, label, onclick) {
  const image = svg("svg", { class: "icon", viewBox: "0 0 24 24" }, svg("path", { d: ICONS[icon] }));
  return html("button", { class: "button", type: "button", "aria-label": label, title: label, onclick }, image);
}

/** A button that switches between light and dark, starting from the system's choice. */
export function themeButton() {
  return iconButton("theme", "Light or dark", () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  });
}

/**
 * The values that `web::data` wrote as this kind, in order.
 * @param {string} kind
 * @returns {any[]}
 */
export function readData(kind) {
  return [...document.querySelectorAll(`script[data-kind=${kind}]`)].map((script) => JSON.parse(script.textContent ?? ""));
}
