// Draws the services in rows, each above those that it references.

const MOST_DRAWN = 24;
const NODE = { width: 120, height: 46, gap: 12, rise: 46 };

/** Each service's distance from one that references nothing. A ring gets one row. @param {Graph} graph */
function levels(graph) {
  const level = new Map(Object.keys(graph.services).map((name) => [name, 0]));
  let left = graph.edges;
  for (let round = 1; left.length > 0; round++) {
    const waiting = new Set(left.map((edge) => edge.from));
    for (const name of waiting) level.set(name, round);
    const next = left.filter((edge) => waiting.has(edge.to));
    left = next.length < left.length ? next : [];
  }
  return level;
}

/** A large project is cut down to the chosen service, its neighbours, and who would redeploy. @param {Answer} answer */
function inFocus({ graph, service, redeploy }) {
  if (Object.keys(graph.services).length <= MOST_DRAWN) return graph;
  const neighbours = graph.edges.flatMap(({ from, to }) => (from === service || to === service ? [from, to] : []));
  const names = new Set([service, ...neighbours, ...redeploy.flat()]);
  const services = Object.fromEntries(Object.entries(graph.services).filter(([name]) => names.has(name)));
  return { services, edges: graph.edges.filter(({ from, to }) => names.has(from) && names.has(to)) };
}

/** @param {Answer} answer @param {(service: string) => void} choose */
function drawCanvas(answer, choose) {
  const [graph, { service, redeploy }] = [inFocus(answer), answer];
  const [drawn, all] = [graph, answer.graph].map(({ services }) => Object.keys(services).length);
  byId("focus").textContent = drawn < all ? `${drawn} of ${all} services: this one, its neighbours, and who would redeploy.` : "";
  const room = byId("scroll").clientWidth - NODE.gap;
  const perRow = Math.max(1, Math.floor(room / (NODE.width + NODE.gap)));
  const level = levels(graph);
  /** @type {Map<string, {x: number, y: number}>} */
  const places = new Map();
  let y = NODE.gap;
  for (const height of [...new Set(level.values())].sort((a, b) => b - a)) {
    const names = [...level.keys()].filter((name) => level.get(name) === height);
    for (let first = 0; first < names.length; first += perRow) {
      const row = names.slice(first, first + perRow);
      const left = (room + 2 * NODE.gap - row.length * (NODE.width + NODE.gap)) / 2;
      row.forEach((name, n) => places.set(name, { x: left + n * (NODE.width + NODE.gap), y }));
      y += NODE.height + NODE.gap;
    }
    y += NODE.rise;
  }

  const edges = graph.edges.flatMap(({ from, to }) => {
    const [a, b] = [places.get(from), places.get(to)];
    if (!a || !b) return [];
    const [x1, y1, x2, y2] = [a.x + NODE.width / 2, a.y + NODE.height, b.x + NODE.width / 2, b.y];
    const d = `M${x1} ${y1} C${x1} ${y1 + 32} ${x2} ${y2 - 32} ${x2} ${y2} m-4 -7 l4 7 l4 -7`;
    return [svg("path", { d, class: from === service || to === service ? "edge near" : "edge" })];
  });
  const waves = new Map(redeploy.flatMap((wave, n) => wave.map((name) => [name, n + 1])));
  const nodes = [...places].map(([name, place]) => {
    const caption = waves.has(name) ? `redeploy, wave ${waves.get(name)}` : graph.services[name];
    const node = svg(
      "g",
      {
        transform: `translate(${place.x} ${place.y})`,
        class: `node${name === service ? " chosen" : ""}${waves.has(name) ? " redeploy" : ""}`,
        role: "button",
        "aria-label": `${name}: ${caption}`,
      },
      svg("title", {}, name),
      svg("rect", { width: NODE.width, height: NODE.height, rx: 8 }),
      svg("text", { x: 10, y: 20 }, name.length > 13 ? `${name.slice(0, 12)}…` : name),
      svg("text", { x: 10, y: 36, class: "caption" }, caption),
    );
    node.addEventListener("click", () => choose(name));
    return node;
  });
  fill(byId("canvas"), { height: Math.max(0, y - NODE.rise), class: edges.length > 40 ? "busy" : "" }, [...edges, ...nodes]);
}
