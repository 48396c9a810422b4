// The field of the variable that is being edited, with the server's offers.

class Editor {
  field = html("textarea", { rows: 1, spellcheck: "false", role: "combobox", "aria-controls": "offers" });
  list = html("ul", { id: "offers", role: "listbox", tabindex: -1, hidden: "" });
  node = html("div", { class: "editor" }, this.field, this.list);
  /** @type {Offer[]} */
  offers = [];
  chosen = 0;
  /** The text and the caret that the offers are for, or were dismissed at. */
  offeredAt = "";

  /** @param {{service: string | null, key: string}} address @param {string} text @param {number} limit */
  constructor(address, text, limit) {
    this.address = address;
    this.field.value = text;
    // Enough to be far over the limit, and too little to jam the page.
    this.field.maxLength = 2 * limit;
    this.field.setAttribute("aria-label", `Value of ${address.key}`);
    this.field.oninput = () => {
      this.followCaret();
      void write(address, this.field.value);
    };
    this.field.onkeydown = (event) => this.pressed(event);
    this.field.onblur = () => this.dismiss();
    // The caret stays in the field.
    this.list.onmousedown = (event) => event.preventDefault();
    if (address.service === null) this.node.append(html("small", {}, "This is shared, so an edit is for every app. To override it here, add a scratch variable of its key."));
    if (text.includes("\r")) this.node.append(html("small", {}, " A browser's field cannot hold this value's carriage returns, so an edit has line feeds instead."));
  }

  /** @returns {Typing | undefined} */
  get typing() {
    const { value, selectionStart, selectionEnd } = this.field;
    const hasCaret = document.activeElement === this.field && selectionStart === selectionEnd;
    return hasCaret ? { ...this.address, text: value, caret: selectionStart } : undefined;
  }

  get position() {
    return JSON.stringify(this.typing ?? null);
  }

  /** Offers hold for one caret. Says whether it has moved away from theirs. */
  followCaret() {
    if (this.position === this.offeredAt) return false;
    this.offeredAt = "";
    this.show([]);
    return true;
  }

  /** @param {Offer[]} offers @param {Typing | undefined} typing what they are for */
  offer(offers, typing) {
    if (JSON.stringify(typing ?? null) !== this.position || this.position === this.offeredAt) return;
    this.offeredAt = this.position;
    this.show(offers);
  }

  dismiss() {
    this.offeredAt = this.position;
    this.show([]);
  }

  /** @param {Offer[]} offers */
  show(offers) {
    this.offers = offers;
    const options = offers.map((offer, n) => {
      const option = html("li", { id: `offer-${n}`, role: "option" }, html("span", {}, offer.label), html("small", {}, offer.detail || offer.kind));
      return Object.assign(option, { onclick: () => this.accept(offer) });
    });
    this.list.replaceChildren(...options);
    this.list.hidden = options.length === 0;
    this.field.setAttribute("aria-expanded", String(options.length > 0));
    this.choose(0);
  }

  /** @param {number} n */
  choose(n) {
    this.list.children[this.chosen]?.removeAttribute("aria-selected");
    this.chosen = n;
    const option = this.list.children[n];
    option?.setAttribute("aria-selected", "true");
    option?.scrollIntoView({ block: "nearest" });
    this.field.setAttribute("aria-activedescendant", option?.id ?? "");
  }

  /** @param {KeyboardEvent} event */
  pressed(event) {
    if (event.isComposing || event.shiftKey) return;
    this.followCaret();
    const count = this.offers.length;
    const step = { ArrowDown: 1, ArrowUp: count - 1 }[event.key];
    if (count > 0 && step !== undefined) this.choose((this.chosen + step) % count);
    else if (count > 0 && (event.key === "Enter" || event.key === "Tab")) this.accept(this.offers[this.chosen]);
    else if (count > 0 && event.key === "Escape") this.dismiss();
    else if (event.key === "Escape" || event.key === "Enter") closeEditor(`Edit ${this.address.key}`);
    else return;
    event.preventDefault();
  }

  /** @param {Offer} offer */
  accept({ range, text, caret }) {
    this.field.focus();
    this.field.setSelectionRange(range.start, range.end);
    // No other way of changing a field can be undone.
    document.execCommand("insertText", false, text);
    this.field.setSelectionRange(caret, caret);
    const goesOn = text.endsWith(".") || caret < range.start + text.length;
    if (!goesOn) this.dismiss();
    void refresh();
  }
}
