// Calls to the server. A failure is an Error whose message is fit to show.
import { type Parameters, withQuery } from "./route";

const TOKEN_KEY = "ladle.token";

/** Tells of "refused" when the server wants a token, or another one. */
export const access = new EventTarget();

export class Refusal extends Error {}

// Kept for this tab alone. Unlike a cookie, it is not sent to the host's other ports.
export function token(): string | null {
  return sessionStorage.getItem(TOKEN_KEY);
}

export function setToken(value: string | null): void {
  if (value === null) sessionStorage.removeItem(TOKEN_KEY);
  else sessionStorage.setItem(TOKEN_KEY, value);
}

interface Options {
  query?: Parameters;
  body?: unknown;
  signal?: AbortSignal;
}

interface Problem {
  error?: string;
  message?: string;
  "error-code-message"?: string;
}

async function causeOf(response: Response): Promise<string> {
  const problem = (await response.json().catch(() => ({}))) as Problem;
  const cause = problem.error || problem.message || problem["error-code-message"];
  return cause || `The server answered with status ${response.status}.`;
}

export async function call<T = unknown>(
  method: "GET" | "POST" | "PUT" | "DELETE",
  path: string,
  { query = {}, body, ...rest }: Options = {},
): Promise<T> {
  const headers = new Headers({ "Content-Type": "application/json" });
  if (token() !== null) headers.set("Authorization", `Bearer ${token()}`);
  const request = { method, headers, body: JSON.stringify(body), ...rest };
  const response = await fetch(withQuery(path, query), request).catch(() => {
    throw new Error("The server does not answer. If it has stopped, run: ladle server start");
  });
  if (response.ok) return (await response.json()) as T;
  const cause = await causeOf(response);
  if (response.status !== 401) throw new Error(cause);
  access.dispatchEvent(new Event("refused"));
  throw new Refusal(cause);
}

export function messageOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}
