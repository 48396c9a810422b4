// What the page knows, and how it asks the server. The place that it shows is in the URL.

const state = {
  /** @type {Edit[]} */
  edits: [],
  raw: false,
  /** @type {string | undefined} */
  rawIn: undefined,
  /** The keys whose secrets are shown, and those whose sources are. @type {Set<string>} */
  reveal: new Set(),
  /** @type {Set<string>} */
  open: new Set(),
  /** @type {Editor | null} */
  editor: null,
  /** What became of the last copy. @type {{key: string, message: string} | null} */
  copied: null,
  /** @type {Answer | null} */
  answer: null,
  /** The place of that answer. */
  answered: "",
  /** Why there is no newer one. @type {string | null} */
  trouble: null,
};

const TAB = (sessionStorage.tab ??= crypto.randomUUID());

/** @returns {Record<string, string | undefined>} `environment`, `dialect`, `local`, `service` and `key` */
function place() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** All of the place that decides which rows there are. */
function placeOfRows() {
  const { environment, dialect, local, service } = place();
  return JSON.stringify([environment, dialect, local, service]);
}

/** The present place with some changes, as a link. @param {Record<string, string | null>} changes */
function linkTo(changes) {
  const all = { ...place(), service: state.answer?.shown?.service ?? place().service, key: null, ...changes };
  const given = Object.entries(all).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `#${new URLSearchParams(given)}`;
}

/** @param {string} path @param {unknown} body */
async function post(path, body) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path + location.search, request).catch(() => null);
  if (response?.ok) return response.json();
  if (!response) throw new Error("The playground has stopped. Run `varlace playground` again, and open the URL that it prints.");
  if (response.status === 413) throw new Error("The edits are too large to try. Discard some.");
  throw new Error(await response.text());
}

/** @param {object} more @returns {Promise<Answer>} */
function ask(more) {
  const { environment, dialect, local, service } = place();
  const where = { environment, dialect, service, local: local ? local === "on" : null };
  const secrets = { raw: state.raw, reveal: [...state.reveal] };
  return post("/ask", { ...where, ...secrets, tab: TAB, edits: state.edits, open: [...state.open], ...more });
}

const queue = { newest: 0, done: 0, last: Promise.resolve() };

/** Asks one question at a time, and only the newest, so that fast typing builds no queue. */
function refresh() {
  const number = ++queue.newest;
  queue.last = queue.last.then(async () => {
    if (number < queue.newest) return;
    const [asked, typing] = [placeOfRows(), state.editor?.typing];
    try {
      const answer = await ask({ typing });
      if (number < queue.newest) return;
      state.editor?.offer(answer.shown?.offers ?? [], typing);
      // An error in the files must not take the field from under the user's typing.
      if (state.editor) answer.shown ??= state.answer?.shown ?? null;
      Object.assign(state, { answer, answered: asked, trouble: null });
    } catch (error) {
      state.trouble = /** @type {Error} */ (error).message;
    }
    queue.done = number;
    draw();
  });
  return queue.last;
}

/** Waits until the newest question is answered, whoever has asked it. */
async function settled() {
  while (queue.done < queue.newest) await queue.last;
}

/** The variable that an edit of a row changes. @param {Row} row */
function addressOf(row) {
  return { service: row.is_shared ? null : (state.answer?.shown?.service ?? null), key: row.key };
}

/** @param {{service: string | null, key: string}} address */
function editOf({ service, key }) {
  const environment = state.answer?.environment;
  return state.edits.find((edit) => edit.environment === environment && edit.service === service && edit.key === key);
}
