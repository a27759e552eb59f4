import type { VNode } from "preact";

const PATHS = {
  runs: "M1.5 8h3l2-5 3 10 2-5h3",
  jobs: "M2 5h11m-3-3 3 3-3 3M14 11H3m3-3-3 3 3 3",
  links: "M2.5 4c0-2.7 11-2.7 11 0s-11 2.7-11 0v8c0 2.7 11 2.7 11 0V4m-11 4c0 2.7 11 2.7 11 0",
  folder: "M1.5 3h4.5l1.5 2h7v8h-13z",
  file: "M3.5 1.5h6l3 3v10h-9zM9 1.5V5h3.5",
  table: "M2 2.5h12v11H2zM2 6h12M6.5 6v7.5",
  query: "M2.5 4l4 4-4 4M8.5 12.5h5",
  play: "M4.5 3v10l8-5z",
  stop: "M4 4h8v8H4z",
  plus: "M8 3v10M3 8h10",
  cross: "M4 4l8 8M12 4l-8 8",
  check: "M3 8.5l3.5 3.5L13 4.5",
  alert: "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5M8 4.75V8.5M8 11v.1",
  theme: "M13.5 9.5a5.75 5.75 0 1 1-7-7 5 5 0 0 0 7 7",
  leave: "M6 2.5H2.5v11H6M6.5 8H14m-3-3 3 3-3 3",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Brand(): VNode {
  return (
    <span class="brand">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d="M15 14V5.5a3 3 0 0 1 6 0" fill="none" />
        <path d="M3 14h12a6 6 0 0 1-12 0z" />
      </svg>
      Ladle
    </span>
  );
}
