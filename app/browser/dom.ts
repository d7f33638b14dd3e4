/** The element that a template promises. */
export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found as T;
}

export function meta(name: string): string {
  return document.querySelector<HTMLMetaElement>(`meta[name="${name}"]`)?.content ?? "";
}

/** Handles clicks on whatever matches the selector, now or after the server has replaced it. */
export function onClick(selector: string, handle: (target: HTMLElement, event: MouseEvent) => void): void {
  document.addEventListener("click", (event) => {
    const target = (event.target as Element).closest<HTMLElement>(selector);
    if (target) handle(target, event);
  });
}

/** Shows HTML that the server rendered, and so escaped. */
export function fill(target: HTMLElement, html: string): void {
  target.innerHTML = html;
  localizeTimes(target);
}

export function localizeTimes(root: ParentNode): void {
  for (const time of root.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    const today = date.toDateString() === new Date().toDateString();
    const day = today ? {} : ({ month: "short", day: "numeric" } as const);
    time.textContent = date.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" });
    time.title = date.toLocaleString();
  }
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
