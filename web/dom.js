// Building elements. Strings always become text nodes, so no name from a user is read as markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 * @returns {T}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} id
 * @param {string[]} headings
 * @param {string[][]} rows
 * @returns {HTMLElement}
 */
export function table(id, headings, rows) {
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const line = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
  const body = rows.map((row) => line("td", row));
  return html("div", { class: "sheet", id }, html("table", {}, line("th", headings), ...body));
}

/**
 * A button that saves what `content` returns.
 * @param {string} title
 * @param {"svg" | "csv"} extension
 * @param {() => string} content
 * @returns {HTMLElement}
 */
export function saveButton(title, extension, content) {
  const label = extension.toUpperCase();
  const button = html("button", { "aria-label": `Save ${title} as ${label}` }, label);
  button.addEventListener("click", () => {
    const type = extension === "svg" ? "image/svg+xml" : "text/csv";
    const href = URL.createObjectURL(new Blob([content()], { type }));
    html("a", { href, download: `${title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  return button;
}
