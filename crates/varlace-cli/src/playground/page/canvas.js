// The services as a list, each above those that it references, with the marks of the edits.

const MOST_LISTED = 24;

/** The names, with those that reference others first. A ring is kept together. @param {string[]} names @param {Edge[]} edges */
function inOrder(names, edges) {
  const level = new Map(names.map((name) => [name, 0]));
  let left = edges;
  for (let round = 1; left.length > 0; round++) {
    const waiting = new Set(left.map((edge) => edge.from));
    for (const name of waiting) level.set(name, round);
    const next = left.filter((edge) => waiting.has(edge.to));
    left = next.length < left.length ? next : [];
  }
  return names.toSorted((a, b) => (level.get(b) ?? 0) - (level.get(a) ?? 0) || a.localeCompare(b, "en", { numeric: true }));
}

/** Which services to list, and the words for that choice. @param {Shown} shown @param {Map<string, string>} marks */
function inFocus({ graph, service, broken }, marks) {
  const all = Object.keys(graph.services);
  const sought = byId("search").value.trim().toLowerCase();
  if (sought) return { names: all.filter((name) => name.toLowerCase().includes(sought)), which: "those that match" };
  if (all.length <= MOST_LISTED) return { names: all, which: "" };
  const near = new Set(graph.edges.flatMap(({ from, to }) => (from === service || to === service ? [from, to] : [])));
  const wanted = new Set([service, ...near, ...marks.keys(), ...broken]);
  return { names: all.filter((name) => wanted.has(name)), which: "this one, its neighbours, and the marked" };
}

/** @param {Effect} effect */
function marksOf(effect) {
  if (effect.is !== "accepted") return new Map();
  return new Map(effect.redeploy.flatMap((wave, n) => wave.map((name) => [name, `redeploy, wave ${n + 1}`])));
}

/** @param {Shown} shown */
function drawCanvas(shown) {
  const { graph, service } = shown;
  const [marks, broken] = [marksOf(shown.effect), new Set(shown.broken)];
  const focus = inFocus(shown, marks);
  const listed = new Set(focus.names);
  const edges = graph.edges.filter(({ from, to }) => listed.has(from) && listed.has(to));
  const names = inOrder(focus.names, edges);
  const node = (/** @type {string} */ name) => {
    const caption = `${marks.get(name) ?? graph.services[name]}${broken.has(name) ? "; has errors" : ""}`;
    const attributes = {
      class: `node${marks.has(name) ? " marked" : ""}${broken.has(name) ? " broken" : ""}`,
      href: linkTo({ service: name }),
      "aria-label": `${name}: ${caption}`,
      "aria-current": String(name === service),
    };
    return html("li", {}, html("a", attributes, html("b", {}, name), html("small", {}, caption)));
  };
  const box = byId("scroll");
  const source = [names, edges, graph.services, [...marks], shown.broken, state.answered, service, box.offsetWidth];
  if (!update(byId("nodes"), source, () => names.map(node))) return;

  const hasAllArrows = drawArrows(edges, names, service);
  const total = Object.keys(graph.services).length;
  byId("legend").textContent = [
    focus.which && `${names.length} of ${counted(total, "service")}: ${focus.which}.`,
    edges.length > 0 && "An arrow leads to what a service references.",
    !hasAllArrows && "There are many, so only this service's are drawn.",
  ].filter(Boolean).join(" ");
  const chosen = /** @type {HTMLElement | undefined} */ (byId("nodes").children[names.indexOf(service ?? "")]);
  const isInView = chosen && chosen.offsetTop >= box.scrollTop && chosen.offsetTop + chosen.offsetHeight <= box.scrollTop + box.clientHeight;
  if (chosen && !isInView) box.scrollTop = chosen.offsetTop - box.clientHeight / 2;
}
