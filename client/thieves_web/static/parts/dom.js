/**
 * Describing elements with `h`, and making the document match with `render`.
 *
 * Strings always become text nodes, so a name or a line of chat can never be taken for markup. Elements
 * that stay are kept, and with them the focus and whatever has been typed.
 *
 * A browser's translator rewrites text nodes, or puts its own in their place. So a view is compared with what was last
 * drawn, not with the document, and an element whose content is the same is left as it is.
 */

/** @typedef {View | Node | string | number | false | null | undefined | Children} Child */
/** @typedef {Array<Child>} Children */
/** Attributes, and also: `on...` handlers, `style` as an object, a `key` that follows a moving element,
 * and `onmount`, which is called once the element has appeared.
 * @typedef {Record<string, any>} Props */

const SVG = "http://www.w3.org/2000/svg";
const TICK = 250;

class View {
  /** Of a clock. @type {(() => Child) | undefined} */
  again;

  /** @param {string} selector @param {Props} props @param {Children} children */
  constructor(selector, props, children) {
    this.selector = selector;
    this.props = props;
    this.children = children;
  }
}

/** @type {WeakMap<Node, View>} */
const views = new WeakMap();
/** @type {WeakMap<Node, string>} */
const texts = new WeakMap();
/** @type {WeakMap<Element, Node[]>} */
const contents = new WeakMap();
/** Those whose next tick is due. @type {WeakSet<Node>} */
const clocks = new WeakSet();

/** @param {string} selector such as `p`, `p.faint` or `.row` @param {Props | Child} [first] @param {Children} rest */
export function h(selector, first, ...rest) {
  if (first?.constructor === Object) return new View(selector, /** @type {Props} */ (first), rest);
  return new View(selector, {}, [/** @type {Child} */ (first), ...rest]);
}

/** An element that depends on the time. It is drawn again by itself. @param {() => Child} draw */
export function ticking(draw) {
  const view = draw();
  if (view instanceof View) view.again = draw;
  return view;
}

/** @param {HTMLElement} element */
function tick(element) {
  const [again, parent] = [views.get(element)?.again, element.parentElement];
  clocks.delete(element);
  if (!again || !parent?.isConnected) return;
  const node = nodeFor(ticking(again), element, parent);
  if (node === element) return;
  element.replaceWith(node);
  contents.set(parent, contents.get(parent)?.map((it) => (it === element ? node : it)) ?? []);
}

/** A child that is `false` or null holds its place, so its siblings are still matched to their elements.
 * @param {Element} parent @param {Children} children */
export function render(parent, ...children) {
  const old = contents.get(parent) ?? [];
  const keyed = new Map(old.map((node) => [views.get(node)?.props.key, node]));
  const nodes = flattened(children).map((child, index) => {
    const key = child instanceof View ? child.props.key : undefined;
    return nodeFor(child, key === undefined ? old[index] : keyed.get(key), parent);
  });
  /** @param {Node} node @param {number} index */
  const stays = (node, index) => node === old[index] && (node instanceof Text || parent.contains(node));
  if (nodes.length === old.length && nodes.every(stays)) return;
  contents.set(parent, nodes);
  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

/** @param {Children} children @returns {Children} */
const flattened = (children) =>
  children.flatMap((child) => (Array.isArray(child) ? flattened(child) : [child]));

/** @param {Child} child @param {Node | undefined} old @param {Element} parent */
function nodeFor(child, old, parent) {
  if (child instanceof Node) return child;
  if (!(child instanceof View)) {
    const text = child || child === 0 ? String(child) : "";
    if (old && texts.get(old) === text) return old;
    const node = old instanceof Text && old.parentNode === parent ? old : new Text();
    node.data = text;
    texts.set(node, text);
    return node;
  }
  const before = old && views.get(old);
  const reused = before?.selector === child.selector && before.props.key === child.props.key;
  const element = /** @type {HTMLElement} */ (reused ? old : create(child.selector, parent));
  update(element, child, reused ? before.props : {});
  views.set(element, child);
  render(element, child.children);
  // A browser heeds `autofocus` only once for each document.
  if (!reused && child.props.autofocus) queueMicrotask(() => element.focus({ preventScroll: true }));
  if (!reused && child.props.onmount) queueMicrotask(child.props.onmount);
  if (child.again && !clocks.has(element)) {
    clocks.add(element);
    setTimeout(tick, TICK, element);
  }
  return element;
}

/** @param {string} selector @param {Element} parent */
function create(selector, parent) {
  const [tag, ...classes] = selector.split(".");
  const drawn = tag === "svg" || parent.namespaceURI === SVG;
  const element = drawn ? document.createElementNS(SVG, tag) : document.createElement(tag || "div");
  if (classes.length) element.classList.add(...classes);
  return element;
}

/** @param {HTMLElement} element @param {View} view @param {Props} before */
function update(element, { props }, before) {
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (value === before[name] || name === "key") continue;
    if (name === "style") {
      for (const rule of Object.keys({ ...before.style, ...value })) {
        if (value?.[rule] !== before.style?.[rule]) element.style.setProperty(rule, value?.[rule] ?? "");
      }
    } else if (name === "class") {
      if (before.class) element.classList.remove(before.class);
      if (value) element.classList.add(value);
    } else if (/^(on|checked|valueAsNumber)/.test(name)) Object.assign(element, { [name]: value });
    else if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
}

/** A form's `onsubmit`. @param {(fields: Record<string, string>, form: HTMLFormElement) => void} act */
export const submitted = (act) => (/** @type {SubmitEvent} */ event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  event.preventDefault();
  act(Object.fromEntries(Array.from(new FormData(form), ([name, value]) => [name, String(value)])), form);
};

/** An input's `onchange` or `oninput`. @param {(value: string) => void} act */
export const changed = (act) => (/** @type {Event} */ event) =>
  act(/** @type {HTMLInputElement} */ (event.target).value);
