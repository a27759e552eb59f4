// Counts, sizes and times, as people read them.

export function count(value: number): string {
  return value.toLocaleString("en-US");
}

export function counted(value: number, noun: string, plural = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : plural}`;
}

/** For rates and scales, which are not exact anyway. */
export function roughly(value: number): string {
  return value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 });
}

export function size(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB", "PB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}

export function duration(millis: number): string {
  if (millis < 1000) return `${Math.max(Math.round(millis), 0)} ms`;
  if (millis < 59_950) return `${(millis / 1000).toFixed(1)} s`;
  const seconds = Math.round(millis / 1000);
  const [amount, unit, part] =
    seconds < 3600 ? [seconds, "min", "s"] : [Math.round(seconds / 60), "h", "min"];
  return `${Math.floor(amount / 60)} ${unit}${amount % 60 > 0 ? ` ${amount % 60} ${part}` : ""}`;
}

/** 2024-03-09 17:05:00, on the browser's clock. */
export function moment(millis: number): string {
  return new Date(millis).toLocaleString("sv-SE");
}

/** Saturday 9 March 2024 at 17:05. */
export function longMoment(millis: number, timeZone?: string): string {
  const style = { dateStyle: "full", timeStyle: "short" } as const;
  try {
    return new Date(millis).toLocaleString("en-GB", { ...style, timeZone });
  } catch {
    // The server may know a zone that the browser does not.
    return `${longMoment(millis, "UTC")} UTC`;
  }
}

const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 365 * 86_400_000],
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
];
const RELATIVE = new Intl.RelativeTimeFormat("en");

export function fromNow(millis: number): string {
  const ahead = millis - Date.now();
  for (const [unit, length] of UNITS) {
    if (Math.abs(ahead) >= length) return RELATIVE.format(Math.round(ahead / length), unit);
  }
  return ahead > 1000 ? "within a minute" : "just now";
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
