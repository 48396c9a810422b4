// The field of the variable that is being edited, with the server's offers.

class Editor {
  field = html("textarea", { rows: 1, spellcheck: "false", role: "combobox", "aria-controls": "offers" });
  list = html("ul", { id: "offers", role: "listbox", hidden: "" });
  node = html("div", { class: "editor" }, this.field, this.list);
  /** @type {Completion | null} */
  completion = null;
  chosen = 0;

  /** @param {Row} row @param {string} text @param {(text: string) => void} changed @param {() => void} closed */
  constructor(row, text, changed, closed) {
    this.key = row.key;
    this.changed = changed;
    this.field.value = text;
    this.field.placeholder = row.is_hidden ? "Type a new value, or reveal this one first" : "";
    this.field.setAttribute("aria-label", `Value of ${row.key}`);
    this.field.oninput = () => {
      // The offers were for other text.
      this.offer(null);
      changed(this.field.value);
    };
    this.field.onkeydown = (event) => {
      const count = this.completion?.options.length ?? 0;
      const step = { ArrowDown: 1, ArrowUp: count - 1 }[event.key];
      if (count > 0 && step !== undefined) this.offer(this.completion, (this.chosen + step) % count);
      else if (count > 0 && (event.key === "Enter" || event.key === "Tab")) this.accept(this.chosen);
      else if (count > 0 && event.key === "Escape") this.offer(null);
      else if (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)) closed();
      else return;
      event.preventDefault();
    };
  }

  get typed() {
    return this.field.value.slice(0, this.field.selectionStart);
  }

  /** @param {Completion | null} completion */
  offer(completion, chosen = 0) {
    [this.completion, this.chosen] = [completion, chosen];
    const options = (completion?.options ?? []).map(([text, kind], n) => {
      const attributes = { id: `offer-${n}`, role: "option", "aria-selected": String(n === chosen) };
      const option = html("li", attributes, text, html("small", {}, kind));
      option.onpointerdown = (event) => {
        event.preventDefault();
        this.accept(n);
      };
      return option;
    });
    this.list.replaceChildren(...options);
    this.list.hidden = options.length === 0;
    this.field.setAttribute("aria-expanded", String(options.length > 0));
    this.field.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
    options[chosen]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} n */
  accept(n) {
    if (!this.completion) return;
    const [[text, kind], caret] = [this.completion.options[n], this.field.selectionStart];
    const isClosed = kind === "service" || this.field.value.slice(caret).trimStart().startsWith("}}");
    this.field.setRangeText(isClosed ? text : `${text} }}`, caret - this.completion.replaces, caret, "end");
    this.offer(null);
    this.changed(this.field.value);
  }
}
