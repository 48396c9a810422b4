// The arrows run in lanes beside the list of services, so that none passes behind a name.

const LANE = { width: 10, most: 9, margin: 14 };

/**
 * A lane for each edge. Those into one service share one, and so do those out of the chosen service.
 * @param {Edge[]} edges @param {string[]} names @param {string | null} chosen
 */
function lanesOf(edges, names, chosen) {
  const rowOf = new Map(names.map((name, n) => [name, n]));
  /** @type {Map<string | null, {edges: Edge[], top: number, bottom: number}>} */
  const bundles = new Map();
  for (const edge of edges) {
    const name = edge.from === chosen ? null : edge.to;
    const bundle = bundles.get(name) ?? { edges: [], top: Infinity, bottom: 0 };
    const rows = [rowOf.get(edge.from) ?? 0, rowOf.get(edge.to) ?? 0];
    bundle.edges.push(edge);
    bundles.set(name, { edges: bundle.edges, top: Math.min(bundle.top, ...rows), bottom: Math.max(bundle.bottom, ...rows) });
  }
  /** @type {{top: number, bottom: number}[][]} */
  const lanes = [];
  /** @type {Map<Edge, number>} */
  const laneOf = new Map();
  // The short ones go nearest, where they cross the least.
  for (const bundle of [...bundles.values()].sort((a, b) => a.bottom - a.top - (b.bottom - b.top))) {
    let lane = lanes.findIndex((taken) => taken.every(({ top, bottom }) => bottom < bundle.top || top > bundle.bottom));
    if (lane < 0) lane = lanes.push([]) - 1;
    lanes[lane].push(bundle);
    for (const edge of bundle.edges) laneOf.set(edge, lane);
  }
  return { laneOf, count: lanes.length };
}

/** Draws the edges beside the nodes, and says whether all fit. @param {Edge[]} edges @param {string[]} names @param {string | null} chosen */
function drawArrows(edges, names, chosen) {
  const isNear = (/** @type {Edge} */ edge) => edge.from === chosen || edge.to === chosen;
  const all = lanesOf(edges, names, chosen);
  const { laneOf, count } = all.count <= LANE.most ? all : lanesOf(edges.filter(isNear), names, chosen);
  const width = LANE.margin + count * LANE.width;
  // The names wrap, so they are measured once they have their room.
  byId("nodes").style.marginLeft = `${width}px`;
  const nodes = /** @type {HTMLElement[]} */ ([...byId("nodes").children]);
  const middles = new Map(nodes.map((node, n) => [names[n], node.offsetTop + node.offsetHeight / 2]));

  const paths = [...laneOf].map(([edge, lane]) => {
    const [x, start, end] = [width - LANE.margin - lane * LANE.width, (middles.get(edge.from) ?? 0) + 6, (middles.get(edge.to) ?? 0) - 6];
    const bend = Math.sign(end - start) * 6;
    const line = `M${width} ${start} H${x + 6} q-6 0 -6 ${bend} V${end - bend} q0 ${bend} 6 ${bend} H${width}`;
    const attributes = { class: isNear(edge) ? "edge near" : "edge", "data-from": edge.from, "data-to": edge.to };
    return svg("path", { ...attributes, d: `${line} m-6 -4 l6 4 l-6 4` });
  });
  // The chosen service's go on top.
  paths.sort((a, b) => a.classList.length - b.classList.length);
  fill(byId("arrows"), { width, height: byId("nodes").offsetHeight }, paths);
  return laneOf.size === edges.length;
}
