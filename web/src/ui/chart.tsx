// Rows a second: a bar for each run, or a line through one.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count, roughly } from "../words";

export interface Point {
  label: string;
  rate: number;
  failed?: boolean;
  /** Where a click on it leads. */
  address?: string;
}

/** The first round number that is not below `value`. */
function ceilingOf(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8].find((step) => step * power >= value) ?? 10);
}

export function Chart(props: {
  title: string;
  shape: "bars" | "line";
  points: Point[];
  ends: [string, string];
}): VNode {
  const { points, shape } = props;
  const [chosen, setChosen] = useState<number>();
  const peak = Math.max(...points.map(({ rate }) => rate), 0);
  const top = ceilingOf(Math.max(peak, 2));
  const slots = points.length;
  // A few bars stay as slim as many.
  const barWidth = Math.min(0.64, slots / 40);
  const heightOf = (rate: number): number => (rate > 0 ? Math.max((100 * rate) / top, 1.5) : 0);
  const corners = points.map(({ rate }, i) => `${i + 0.5},${100 - heightOf(rate)}`);
  const level = (point?: Point): number => 100 - heightOf(point?.rate ?? 0);
  const line = [`0,${level(points[0])}`, ...corners, `${slots},${level(points.at(-1))}`].join(" ");
  const { label, rate } = points[chosen ?? -1] ?? { label: "Peak", rate: peak };
  return (
    <figure class="chart">
      <figcaption>
        {props.title}
        <output aria-live="off">
          {label}: {count(Math.round(rate))} rows/s
        </output>
      </figcaption>
      <div class="scale" aria-hidden="true">
        {[top, top / 2, 0].map((mark) => (
          <span>{roughly(mark)}</span>
        ))}
      </div>
      <svg
        viewBox={`0 0 ${slots} 100`}
        preserveAspectRatio="none"
        aria-hidden="true"
        onPointerLeave={() => setChosen(undefined)}
      >
        {[0, 50, 100].map((y) => (
          <line x1={0} x2={slots} y1={y} y2={y} />
        ))}
        {shape === "line" && <polygon points={`0,100 ${line} ${slots},100`} />}
        {shape === "line" && <polyline points={line} />}
        {points.map((point, i) => (
          <g
            class={i === chosen ? "chosen" : undefined}
            onPointerEnter={() => setChosen(i)}
            onClick={() => point.address && location.assign(point.address)}
          >
            <rect class="slot" x={i} width={1} y={0} height={100} />
            {shape === "bars" && (
              <rect
                class={point.failed ? "bar failed" : "bar"}
                x={i + (1 - barWidth) / 2}
                width={barWidth}
                y={point.failed ? 96 : level(point)}
                height={point.failed ? 4 : heightOf(point.rate)}
              />
            )}
          </g>
        ))}
      </svg>
      <div class="span" aria-hidden="true">
        {props.ends.map((end) => (
          <span>{end}</span>
        ))}
      </div>
    </figure>
  );
}
