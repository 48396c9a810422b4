// Draws the page from the state alone, and so at once.

/** A longer wave is folded, so that those after it stay in view. */
const MOST_NAMED = 5;

function draw() {
  const focused = document.activeElement?.getAttribute("aria-label");
  const { answer } = state;
  // Even an answer that was on its way has nothing to show for a secret that is hidden again.
  for (const row of answer?.shown?.rows ?? []) {
    if (!row.holds_secret) state.reveal.delete(row.key);
    if (!state.raw && !state.reveal.has(row.key)) row.revealed = null;
  }
  // With no answer for this place, the rows of another must not pass for its own.
  const shown = state.trouble && state.answered !== placeOfRows() ? null : answer?.shown;
  byId("raw").checked = state.raw;
  if (answer) drawChoices(answer);
  drawTrouble();
  byId("main").hidden = !shown?.service;
  drawRows(shown?.rows ?? []);
  if (shown?.service) {
    drawService(shown);
    update(byId("effect"), [shown.effect, state.answered], () => effectLines(shown.effect));
    drawCanvas(shown);
  }
  if (focused && document.activeElement === document.body) focusOn(focused);
}

/** @param {string} id @param {string[]} names @param {string} chosen */
function drawSelect(id, names, chosen) {
  const all = names.includes(chosen) ? names : [chosen, ...names];
  update(byId(id), all, () => all.map((name) => html("option", { value: name }, name)));
  if (byId(id).value !== chosen) byId(id).value = chosen;
}

/** @param {Answer} answer */
function drawChoices(answer) {
  const isSample = answer.dialects.length > 0;
  const title = isSample || !answer.project ? answer.project : `${answer.project}, in the ${answer.dialect} dialect`;
  update(byId("title"), title, () => [title]);
  byId("environments").hidden = isSample;
  drawSelect("environment", answer.environments, answer.environment);
  byId("dialects").hidden = !isSample;
  drawSelect("dialect", answer.dialects, answer.dialect);
  byId("locals").hidden = answer.local === null;
  byId("local").checked = answer.local === true;
}

function drawTrouble() {
  const { answer, trouble } = state;
  const isEmpty = answer?.shown?.service === null;
  const empty = "This environment has no services yet. Add a table such as [services.web] to varlace.toml, and it appears here.";
  const message = trouble ?? answer?.error ?? (isEmpty ? empty : null);
  const isFault = message !== empty;
  const isElsewhere = trouble !== null && answer !== null && state.answered !== placeOfRows();
  const hint = isElsewhere && " The browser's Back leads to what was last shown.";
  update(byId("trouble"), [message, hint], () => [message !== null && html("p", { class: isFault ? "fault" : "" }, message, hint)]);
}

/** @param {Shown} shown */
function drawService({ graph, service, size, total_limit, notes, faults }) {
  drawSelect("service", Object.keys(graph.services), service ?? "");
  for (const [name, value] of Object.entries({ max: total_limit, high: total_limit * 0.8, value: size })) {
    byId("meter").setAttribute(name, String(value));
  }
  update(byId("size"), size, () => [`${counted(size, "byte")} of ${total_limit / 2 ** 20} MiB`]);
  const noteLine = (/** @type {string} */ note) => html("p", { class: "aside" }, `Note: ${note}.`);
  update(byId("notes"), [notes, faults], () => [...faults.map(faultLine), ...notes.map(noteLine)]);
}

/** One answer to "what if I saved this?". @param {Effect} effect */
function effectLines(effect) {
  if (effect.is === "unedited") return [html("p", { class: "idle" }, "Edit a value to see who would redeploy. Edits are never saved.")];
  const heading = (/** @type {string} */ text) => html("div", { class: "head" }, html("b", {}, text), button({}, discardAll, "Discard edits"));
  if (effect.is === "refused") {
    return [heading("These edits would be refused"), ...effect.errors.map((message) => faultLine({ message, is_error: true }))];
  }
  const links = (/** @type {string[]} */ names) => names.flatMap((service, n) => [n > 0 && ", ", html("a", { href: linkTo({ service }) }, service)]);
  const waveLine = (/** @type {string[]} */ wave, /** @type {number} */ n) =>
    wave.length > MOST_NAMED
      ? html("details", { class: "wave" }, html("summary", {}, `Wave ${n + 1}: ${counted(wave.length, "service")}`), ...links(wave))
      : html("p", { class: "wave" }, `Wave ${n + 1}: `, ...links(wave));
  const count = effect.redeploy.flat().length;
  return [
    heading(count > 0 ? `${counted(count, "service")} would redeploy` : "Nothing would redeploy"),
    ...effect.redeploy.map(waveLine),
    ...Object.entries(effect.blocked).map(([name, why]) => html("p", { class: "fault" }, ...links([name]), ` could not be released. ${why}`)),
    ...effect.warnings.map((message) => faultLine({ message, is_error: false })),
  ];
}
