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
 * Leaves the same text alone, since writing it again would undo a selection and make a screen reader repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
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

/**
 * Marks one element as the current one in its container, or none.
 * @param {Element} container
 * @param {Element | undefined} element
 */
export function setCurrent(container, element) {
  container.querySelector("[aria-current]")?.removeAttribute("aria-current");
  element?.setAttribute("aria-current", "true");
}

/**
 * Makes a change to the page. If that removes or hides the focused element, the focus goes to its `heir`.
 * @param {() => void} change
 * @param {() => HTMLElement | null | undefined} heir
 */
export function keepingFocus(change, heir) {
  const focused = document.activeElement;
  change();
  if (focused && !focused.checkVisibility()) heir()?.focus({ preventScroll: true });
}

/**
 * The values that `web::data` wrote as this kind, in order.
 * @param {string} kind
 * @returns {any[]}
 */
export function readData(kind) {
  return [...document.querySelectorAll(`script[data-kind=${kind}]`)].map((script) => JSON.parse(script.textContent ?? ""));
}
