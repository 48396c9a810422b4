// The page's state, and what changes it. Every result comes from the server.

const state = {
  service: "",
  raw: false,
  /** @type {Edit[]} */
  edits: [],
  /** @type {Set<string>} */
  reveal: new Set(),
  /** @type {Set<string>} */
  open: new Set(),
  /** @type {Editor | null} */
  editor: null,
  /** @type {Answer | null} */
  answer: null,
  version: 0,
  asking: Promise.resolve(),
};

/** @param {object} more @returns {Promise<Answer>} */
async function ask(more) {
  const { service, raw, edits } = state;
  const question = { dialect: byId("dialect").value, service, raw, edits, reveal: [...state.reveal], open: [...state.open], ...more };
  const headers = { "content-type": "application/json" };
  const response = await fetch(`/ask${location.search}`, { method: "POST", headers, body: JSON.stringify(question) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Asks one question at a time, and only the newest, so that fast typing builds no queue. */
function refresh() {
  const version = ++state.version;
  state.asking = state.asking.then(async () => {
    try {
      const answer = version === state.version && (await ask({ typed: state.editor?.typed }));
      if (answer && version === state.version) draw(answer);
    } catch (error) {
      byId("status").textContent = `The playground did not answer: ${error}`;
    }
  });
  return state.asking;
}

/** @param {Answer} answer */
function draw(answer) {
  const focused = document.activeElement?.getAttribute("aria-label");
  [state.answer, state.service] = [answer, answer.service];
  byId("title").textContent = answer.title;
  byId("dialects").hidden = !answer.is_sample;
  byId("reset").hidden = state.edits.length === 0;
  byId("raw").disabled = answer.notes.length > 0;
  byId("status").textContent = answer.notes.map((note) => `Secrets cannot be revealed: ${note}.`).join(" ");
  const names = Object.keys(answer.graph.services);
  if (byId("service").childElementCount !== names.length) {
    byId("service").replaceChildren(...names.map((name) => html("option", { value: name }, name)));
  }
  byId("service").value = answer.service;
  fill(byId("meter"), { max: answer.budget, high: answer.budget * 0.8, value: answer.size }, []);
  byId("size").textContent = `${answer.size.toLocaleString("en")} bytes of ${answer.budget / 2 ** 20} MiB`;
  const waves = answer.redeploy.map((wave) => (wave.length > 12 ? `${wave.length} services` : wave.join(", ")));
  const idle = state.edits.length > 0 ? "Nothing would redeploy." : "Edit a value to see who would redeploy. Edits are never saved.";
  byId("redeploy").textContent = waves.length > 0 ? `Would redeploy ${waves.join("; then ")}.` : idle;
  byId("refusal").hidden = answer.refusal === null;
  byId("refusal").textContent = `This dialect would refuse to save the edits:\n${answer.refusal}`;
  drawRows(answer);
  drawCanvas(answer, choose);
  state.editor?.offer(answer.completion);
  if (focused) focusOn(focused);
}

/** @param {string} label */
function focusOn(label) {
  /** @type {HTMLElement | null} */ (document.querySelector(`[aria-label="${CSS.escape(label)}"]`))?.focus({ preventScroll: true });
}

/** @param {string} service @param {string} key */
function editOf(service, key) {
  return state.edits.find((edit) => edit.service === service && edit.key === key);
}

/** @param {string} service */
function choose(service) {
  if (service !== state.service) Object.assign(state, { service, reveal: new Set(), open: new Set(), editor: null });
  return refresh();
}

/** @param {Name} target */
async function jump({ service, key }) {
  await choose(service);
  const row = /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${CSS.escape(key)}"]`));
  row?.focus();
  row?.scrollIntoView({ block: "center" });
}

/** @param {Set<string>} keys @param {string} key */
function toggle(keys, key) {
  if (!keys.delete(key)) keys.add(key);
  return refresh();
}

/** @param {string} key @param {string} text */
function write(key, text) {
  const edit = editOf(state.service, key);
  if (edit) edit.text = text;
  else state.edits.push({ service: state.service, key, text });
  return refresh();
}

/** @param {Edit} [edit] the one to discard, or else all */
function discard(edit) {
  Object.assign(state, { edits: state.edits.filter((other) => edit && other !== edit), editor: null });
  return refresh();
}

/** @param {Row} row @param {string} text */
async function startEditing(row, text) {
  const close = async () => {
    state.editor = null;
    await refresh();
    focusOn(`Edit ${row.key}`);
  };
  state.editor = new Editor(row, text, (typed) => write(row.key, typed), close);
  await refresh();
  state.editor?.field.focus();
}

/** A saved value is copied resolved, and an edit as it was typed. @param {Row} row @param {Edit | undefined} edit */
async function copy(row, edit) {
  try {
    if (!edit && row.holds_secret && state.answer?.notes.length) throw new Error("its secrets are not at hand");
    const text = edit?.text ?? (await ask({ reveal: [row.key], raw: false })).rows.find(({ key }) => key === row.key)?.value;
    if (typeof text !== "string") throw new Error("it does not resolve");
    await navigator.clipboard.writeText(text);
    byId("status").textContent = `Copied ${row.key}, ${edit ? "as typed" : "resolved"}.`;
  } catch (error) {
    byId("status").textContent = `${row.key} was not copied: ${error instanceof Error ? error.message : error}.`;
  }
}

byId("add").onsubmit = async (event) => {
  event.preventDefault();
  const key = byId("key").value.trim();
  const find = () => state.answer?.rows.find((row) => row.key === key);
  byId("key").value = "";
  if (!find()) await write(key, "");
  const row = find();
  if (row) await startEditing(row, editOf(state.service, key)?.text ?? (row.is_hidden ? "" : (row.written ?? "")));
};
byId("service").onchange = () => choose(byId("service").value);
byId("dialect").onchange = refresh;
byId("reset").onclick = () => discard();
byId("raw").onchange = () => {
  state.raw = byId("raw").checked;
  void refresh();
};
window.onresize = () => state.answer && drawCanvas(state.answer, choose);
void refresh();
