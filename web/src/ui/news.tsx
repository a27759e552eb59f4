// What one page has to say on the next, such as that something was saved.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Notice } from "./states";

let pending: { text: string; warnings: string[] } | undefined;

export function announce(text: string, warnings: string[]): void {
  pending = { text, warnings };
}

export function News(): VNode | null {
  const [news] = useState(pending);
  pending = undefined;
  if (!news) return null;
  return (
    <Notice tone={news.warnings.length > 0 ? "warn" : "good"}>
      {[news.text, ...news.warnings].join("\n")}
    </Notice>
  );
}
