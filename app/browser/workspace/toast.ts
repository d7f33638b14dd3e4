import { element, onClick } from "../dom";
import { RequestFailed } from "../server";

interface Action {
  label: string;
  run: () => void;
}

let timer: number | undefined;

export function hideToast(): void {
  element("toast").hidden = true;
}

export function toast(message: string, action?: Action): void {
  const button = element("toast-action");
  button.hidden = !action;
  button.textContent = action?.label ?? "";
  button.onclick = () => {
    hideToast();
    action?.run();
  };
  element("toast").hidden = false;
  element("toast-message").textContent = message;
  clearTimeout(timer);
  timer = setTimeout(hideToast, 12_000);
}

export function toastFailure(error: unknown): void {
  if (!(error instanceof RequestFailed)) throw error;
  toast(error.message);
}

onClick("#toast-close", hideToast);
