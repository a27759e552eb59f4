// The address after # says all that a page shows, so it can be bookmarked and gone back to.
import { useEffect, useState } from "preact/hooks";

export type Parameters = Record<string, string | number | undefined>;

export interface Route {
  page: string;
  parameters: Record<string, string | undefined>;
}

/** Leaves out what is unset or empty. */
export function withQuery(path: string, parameters: Parameters): string {
  const query = Object.entries(parameters)
    .filter(([, value]) => value !== undefined && value !== "")
    .map(([name, value]) => `${name}=${encodeURIComponent(value ?? "")}`);
  return query.length === 0 ? path : `${path}?${query.join("&")}`;
}

export function href(page: string, parameters: Parameters = {}): string {
  return withQuery(`#/${page}`, parameters);
}

export function go(page: string, parameters: Parameters = {}): void {
  location.hash = href(page, parameters);
}

/** As go(), but Back does not stop here. For filters. */
export function replace(page: string, parameters: Parameters): void {
  location.replace(href(page, parameters));
}

function current(): Route {
  const [page = "", ...query] = location.hash.replace(/^#\/?/, "").split("?");
  return {
    page: page || "runs",
    parameters: Object.fromEntries(new URLSearchParams(query.join("?"))),
  };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const follow = (): void => setRoute(current());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
