import { element } from "../dom";
import { recall, remember } from "../storage";

/** The editor's text, kept in this browser for one user and one problem. */
export class Draft {
  private kept = true;

  constructor(private readonly key: string) {
    addEventListener("beforeunload", (event) => {
      if (!this.kept) event.preventDefault();
    });
  }

  load(): string | null {
    return recall(this.key);
  }

  save(text: string): void {
    this.kept = remember(this.key, text);
    const label = element("draft-state");
    label.textContent = this.kept ? "Saved in this browser" : "Not saved: this browser's storage is full or off";
    label.classList.toggle("tone-error", !this.kept);
  }

  /** Keeps two tabs on one problem in step, so that neither overwrites the other with older text. */
  onChangeElsewhere(adopt: (text: string) => void): void {
    addEventListener("storage", ({ key }) => {
      const text = key === this.key ? this.load() : null;
      if (text !== null) adopt(text);
    });
  }
}
