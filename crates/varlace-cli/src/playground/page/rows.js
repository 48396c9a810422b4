// One variable as a row.

/** @type {Record<string, string>} */
const ICONS = {
  Edit: "M3 13l1-4 7-7 3 3-7 7z",
  Reveal: "M1 8s2.5-5 7-5 7 5 7 5-2.5 5-7 5-7-5-7-5zm5 0a2 2 0 104 0 2 2 0 10-4 0",
  Copy: "M5 5h9v9H5zM2 11V2h9",
  Remove: "M3 3l10 10M13 3L3 13",
};

/** @param {string} verb @param {Row} row @param {() => unknown} act @param {Record<string, string>} more */
function action(verb, row, act, more = {}) {
  const icon = svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[verb] }));
  return button({ class: "icon", title: verb, "aria-label": `${verb} ${row.key}`, ...more }, act, icon);
}

/** @param {Face} face */
function textOf(face) {
  return face.written.map((piece) => piece.text).join("");
}

/** @param {Piece} piece */
function highlighted({ text, kind, is_faulty, target }) {
  const classes = `${kind === "text" ? "" : "expression "}${kind}-token${is_faulty ? " faulty" : ""}`;
  if (!target?.service) return html("span", { class: classes }, text);
  return html("a", { class: classes, href: linkTo({ service: target.service, key: target.key }) }, text);
}

/** @param {Fault} fault */
function faultLine({ message, is_error }) {
  return html("p", { class: is_error ? "fault" : "fault warning" }, message);
}

/** @param {Written} written */
function placeTag({ place, location }) {
  return html("span", { class: `tag ${place.split(" ").at(-1)}`, title: location ?? "" }, place);
}

/** @param {Written} hidden */
function hidesLine(hidden) {
  return html("div", { class: "aside" }, "hides ", placeTag(hidden), " ", html("code", {}, hidden.text));
}

/** @param {Source} source */
function sourceLine(source) {
  const name = html("a", { href: linkTo({ service: source.service, key: source.key }) }, `${source.service}.${source.key}`);
  const location = source.location && html("small", {}, source.location);
  return html("li", {}, name, placeTag(source), location, html("code", {}, source.text), ...source.hides.map(hidesLine));
}

/** @param {Row} row */
function rowHead(row) {
  const isOpen = String(state.open.has(row.key));
  const canReveal = row.holds_secret && !row.is_outside && !state.raw;
  return [
    button({ class: "key", "aria-expanded": isOpen, "aria-label": `Sources of ${row.key}` }, () => toggleSources(row), row.key),
    placeTag(row.sources[0]),
    row.is_outside && html("span", { class: "tag" }, "outside"),
    html(
      "span",
      { class: "actions" },
      html("small", { role: "status" }, state.copied?.key === row.key && state.copied.message),
      row.is_edited && action("Remove", row, () => remove(row)),
      canReveal && action("Reveal", row, () => toggleSecret(row), { "aria-pressed": String(state.reveal.has(row.key)) }),
      action("Copy", row, () => copy(row)),
      action("Edit", row, () => startEditing(row)),
    ),
  ];
}

/** @param {Row} row */
function rowBody(row) {
  const face = row.revealed ?? row.masked;
  const isSame = textOf(face) === face.value;
  const written = face.written.length > 0 ? face.written.map(highlighted) : [html("i", {}, "empty")];
  const isOpen = state.open.has(row.key);
  return [
    row.declared && html("div", { class: "aside" }, row.declared),
    html("code", { class: isSame ? "written value" : "written" }, ...written),
    !isSame && face.value !== null && html("code", { class: "value resolved" }, face.value || html("i", {}, "empty")),
    row.revealed && row.pending && html("div", { class: "aside" }, `Not shown: ${row.pending}.`),
    ...(isOpen ? [] : row.sources[0].hides.map(hidesLine)),
    ...row.faults.map(faultLine),
    isOpen && html("ol", { class: "sources" }, ...row.sources.map(sourceLine)),
  ];
}

/** A row keeps its node, so that the editor in it keeps its caret. @param {Row[]} rows */
function drawRows(rows) {
  const list = byId("rows");
  const old = new Map([...list.children].map((node) => [node.getAttribute("data-key"), node]));
  const keys = new Set(rows.map((row) => row.key));
  for (const [key, node] of old) if (!keys.has(key ?? "")) node.remove();
  rows.forEach((row, n) => {
    const parts = () => ["head", "slot", "body"].map((name) => html("div", { class: name }));
    const node = old.get(row.key) ?? html("li", { "data-key": row.key, tabindex: -1 }, ...parts());
    if (list.children[n] !== node) list.insertBefore(node, list.children[n] ?? null);
    const [head, slot, body] = node.children;
    const editor = state.editor?.address.key === row.key ? state.editor.node : null;
    if (slot.firstChild !== editor) fill(slot, {}, [editor]);
    const source = [row, state.answered, state.open.has(row.key)];
    update(head, [source, state.raw, state.reveal.has(row.key), state.copied?.key === row.key && state.copied], () => rowHead(row));
    update(body, source, () => rowBody(row));
  });
}
