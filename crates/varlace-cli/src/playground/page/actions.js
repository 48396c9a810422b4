// What the user does to the state. Whatever hides a secret draws at once, and needs no answer.

function hideSecrets() {
  Object.assign(state, { raw: false, reveal: new Set(), editor: null });
  draw();
}

/** @param {Row} row */
function toggleSecret(row) {
  if (!state.reveal.delete(row.key)) state.reveal.add(row.key);
  closeEditor();
  return refresh();
}

/** @param {Row} row */
function toggleSources(row) {
  if (!state.open.delete(row.key)) state.open.add(row.key);
  return refresh();
}

/** @param {{service: string | null, key: string}} address @param {string} text */
function write(address, text) {
  const edit = editOf(address);
  const replaces_secret = state.answer?.shown?.rows.find(({ key }) => key === address.key)?.replaces_secret ?? false;
  if (edit) Object.assign(edit, { text, replaces_secret: edit.replaces_secret || replaces_secret });
  else state.edits.push({ environment: state.answer?.environment ?? "", ...address, text, replaces_secret });
  return refresh();
}

/** @param {Row} row */
function startEditing(row) {
  const [face, address] = [row.revealed ?? row.masked, addressOf(row)];
  const text = face.is_whole ? (editOf(address)?.text ?? textOf(face)) : "";
  state.editor = new Editor(address, text, state.answer?.shown?.value_limit ?? 0);
  if (!face.is_whole) state.editor.field.placeholder = row.holds_secret && !row.pending ? "Type a new value, or reveal this one first" : "Type a value";
  draw();
  state.editor.field.focus();
}

/** @param {string} [next] the label of what gets the focus */
function closeEditor(next) {
  state.editor = null;
  draw();
  if (next) focusOn(next);
}

/** @param {Row} row */
async function remove(row) {
  const [edit, rows] = [editOf(addressOf(row)), state.answer?.shown?.rows ?? []];
  const position = rows.findIndex(({ key }) => key === row.key);
  void discard((other) => other === edit);
  await settled();
  const near = [row, rows[position + 1], rows[position - 1]];
  if (!near.some((other) => other && focusOn(`Edit ${other.key}`))) byId("key").focus();
}

function discardAll() {
  byId("service").focus({ preventScroll: true });
  return discard((edit) => edit.environment === state.answer?.environment);
}

/** Whoever looked at their own edit has not asked for the secret beneath it. @param {(edit: Edit) => boolean} isDropped */
function discard(isDropped) {
  Object.assign(state, { edits: state.edits.filter((edit) => !isDropped(edit)), reveal: new Set() });
  closeEditor();
  return refresh();
}

/** A saved value is copied resolved, and an edit as it was typed. @param {Row} row */
async function copy(row) {
  const edit = row.is_edited ? editOf(addressOf(row)) : undefined;
  let message = edit ? "Copied as typed" : "Copied";
  try {
    if (!edit && row.pending) throw new Error(row.pending);
    const whole = edit ? undefined : (await ask({ reveal: [row.key], raw: false })).shown?.rows.find(({ key }) => key === row.key);
    const text = edit?.text ?? (whole?.pending ? null : (whole?.revealed ?? whole?.masked)?.value);
    if (typeof text !== "string") throw new Error("it has no value");
    await navigator.clipboard.writeText(text).catch(() => Promise.reject(new Error("the browser refused")));
  } catch (error) {
    message = `Not copied: ${/** @type {Error} */ (error).message}`;
  }
  state.copied = { key: row.key, message };
  draw();
}

/** Shows the place in the URL. */
async function arrive() {
  // Raw mode was asked for in one environment.
  if (place().environment !== state.rawIn) state.raw = false;
  if (placeOfRows() !== state.answered) {
    Object.assign(state, { reveal: new Set(), open: new Set(), editor: null, copied: null });
  }
  void refresh();
  await settled();
  const row = /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${CSS.escape(place().key ?? "")}"]`));
  row?.focus();
  row?.scrollIntoView({ block: "center" });
}

byId("add").onsubmit = async (event) => {
  event.preventDefault();
  const address = { service: state.answer?.shown?.service ?? null, key: byId("key").value.trim() };
  const ownRow = () => state.answer?.shown?.rows.find((row) => row.key === address.key && !row.is_shared);
  if (!address.key) return;
  byId("key").value = "";
  if (!ownRow()) void write(address, "");
  await settled();
  const row = ownRow();
  if (row) startEditing(row);
};
for (const name of ["service", "environment", "dialect"]) {
  byId(name).onchange = () => location.assign(linkTo({ [name]: byId(name).value }));
}
byId("local").onchange = () => location.assign(linkTo({ local: byId("local").checked ? "on" : "off" }));
byId("raw").onchange = () => {
  if (!byId("raw").checked) return hideSecrets();
  Object.assign(state, { raw: true, rawIn: place().environment });
  void refresh();
};
byId("search").oninput = draw;
byId("search").onkeydown = (event) => void (event.key === "Enter" && byId("nodes").querySelector("a")?.click());

// After the click's own work, so that the page does not shift under it.
document.addEventListener("click", (event) => {
  const { editor } = state;
  if (editor && !event.composedPath().includes(editor.node)) setTimeout(() => editor === state.editor && closeEditor());
}, { capture: true });
document.onselectionchange = () => state.editor?.followCaret() && refresh();
window.onhashchange = arrive;
window.onresize = draw;
window.onpagehide = hideSecrets;

void post("/edits", TAB).catch(() => []).then((edits) => {
  state.edits = edits;
  // This is how the page follows the project's files.
  setInterval(() => !document.hidden && queue.done === queue.newest && refresh(), 1000);
  return arrive();
});
