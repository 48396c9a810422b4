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

/** The written text, cut where the server says. @param {Row} row @param {string} text */
function highlighted(row, text) {
  let end = 0;
  const pieces = row.pieces.map(({ length, is_expression, is_faulty, target }) => {
    const piece = text.slice(end, (end += length));
    const classes = `${is_expression ? "expression" : ""}${is_faulty ? " faulty" : ""}`;
    if (!target) return html("span", { class: classes }, piece);
    const link = html("a", { class: classes, href: "#", title: `Go to ${target.service}.${target.key}` }, piece);
    link.onclick = (event) => {
      event.preventDefault();
      void jump(target);
    };
    return link;
  });
  return [...pieces, text.slice(end)];
}

/** @param {Source} source */
function sourceLine(source) {
  const name = button({ class: "link" }, () => jump(source), `${source.service}.${source.key}`);
  return html("li", {}, name, html("span", { class: "tag" }, source.tier), html("code", {}, source.written ?? "required"));
}

/** @param {Row} row @param {Edit | undefined} edit @param {boolean} canReveal */
function rowParts(row, edit, canReveal) {
  const text = edit?.text ?? row.written;
  const isRevealed = state.raw || state.reveal.has(row.key);
  const isOpen = state.open.has(row.key);
  const head = html(
    "div",
    { class: "head" },
    button({ class: "key", "aria-expanded": String(isOpen), "aria-label": `Sources of ${row.key}` }, () => toggle(state.open, row.key), row.key),
    html("span", { class: `tag ${edit ? "scratch" : row.tier}` }, edit ? "scratch" : row.tier),
    row.replaces_injected && html("span", { class: "tag injected" }, "replaces injected"),
    html(
      "span",
      { class: "actions" },
      !!edit && action("Remove", row, () => discard(edit)),
      row.holds_secret && canReveal && !state.raw &&
        action("Reveal", row, () => toggle(state.reveal, row.key), { "aria-pressed": String(isRevealed) }),
      action("Copy", row, () => copy(row, edit)),
      action("Edit", row, () => startEditing(row, row.is_hidden ? "" : (text ?? ""))),
    ),
  );
  const written = html("code", { class: "written" }, ...(text === null ? ["required"] : highlighted(row, text)));
  const body = html(
    "div",
    { class: "body" },
    text !== row.value && written,
    row.value !== null && html("code", { class: text === row.value ? "value same" : "value" }, row.value || html("i", {}, "empty")),
    ...row.faults.map((fault) => html("p", { class: fault.is_error ? "fault" : "fault warning" }, fault.message)),
    isOpen && html("ol", { class: "sources" }, ...row.sources.map(sourceLine)),
  );
  // An underline shows even where the text stays as it is.
  if (text === row.value && row.pieces.some((piece) => piece.is_faulty)) body.firstChild?.replaceWith(written);
  return { head, body };
}

/** Redraws the rows. The one being edited stays in the document, so that its caret does. @param {Answer} answer */
function drawRows(answer) {
  const list = byId("rows");
  const kept = state.editor?.node.isConnected ? state.editor.node.parentElement : null;
  for (const old of [...list.childNodes].filter((node) => node !== kept)) old.remove();
  let isBeforeKept = kept !== null;
  for (const row of answer.rows) {
    const { head, body } = rowParts(row, editOf(answer.service, row.key), answer.notes.length === 0);
    const editor = state.editor?.key === row.key && state.editor.node;
    if (editor && kept) {
      kept.firstChild?.replaceWith(head);
      kept.lastChild?.replaceWith(body);
      isBeforeKept = false;
    } else {
      list.insertBefore(html("li", { "data-key": row.key, tabindex: -1 }, head, editor, body), isBeforeKept ? kept : null);
    }
  }
}
