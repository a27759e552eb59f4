import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../http";
import { useAction, useGet } from "../loading";
import { Field, Select, submitting, TextInput } from "../ui/field";
import type { AnyJob, Schedule } from "../ui/jobs";
import { Failure } from "../ui/states";
import { fromNow, longMoment } from "../words";

const USUAL: [cron: string, label: string][] = [
  ["*/15 * * * *", "Every 15 minutes"],
  ["0 * * * *", "Every hour"],
  ["0 2 * * *", "Every night"],
  ["0 6 * * MON-FRI", "On weekdays"],
  ["0 2 * * SUN", "Every week"],
  ["0 2 1 * *", "Every month"],
];

const FIRST: Schedule = {
  cron: "0 2 * * *",
  zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  retries: 0,
  retry_delay_seconds: 60,
  catches_up: true,
  paused: false,
};

export function ScheduleForm(props: {
  job: AnyJob;
  onChange: () => void;
  close: () => void;
}): VNode {
  const { kind, name } = props.job;
  const [schedule, setSchedule] = useState<Schedule>(props.job.schedule ?? FIRST);
  const change = (part: Partial<Schedule>): void => setSchedule({ ...schedule, ...part });
  const action = useAction();
  const send = (method: "PUT" | "DELETE"): void =>
    action.run(async () => {
      const body = method === "PUT" ? schedule : undefined;
      await call(method, "api/job/schedule", { query: { kind, name }, body });
      props.onChange();
      props.close();
    });
  const number = (label: string, key: "retries" | "retry_delay_seconds"): VNode => (
    <Field label={label}>
      {(ties) => (
        <input
          {...ties}
          type="number"
          required
          min={0}
          defaultValue={schedule[key]}
          onInput={(event) => change({ [key]: event.currentTarget.valueAsNumber })}
        />
      )}
    </Field>
  );
  const box = (label: string, key: "catches_up" | "paused"): VNode => (
    <label class="row">
      <input
        type="checkbox"
        checked={schedule[key]}
        onChange={(event) => change({ [key]: event.currentTarget.checked })}
      />
      {label}
    </label>
  );
  return (
    <form class="stack" onSubmit={submitting(() => send("PUT"))}>
      <When {...schedule} change={change} />
      <Forecast {...schedule} />
      <div class="fields">
        {number("Retries", "retries")}
        {number("Seconds before a retry", "retry_delay_seconds")}
      </div>
      <div class="pairs">
        {box("Make up for missed times, with one run", "catches_up")}
        {box("Pause this schedule", "paused")}
      </div>
      <Failure error={action.error} />
      <div class="actions">
        {props.job.schedule && (
          <button type="button" onClick={() => send("DELETE")}>
            Remove
          </button>
        )}
        <button class="primary">Save schedule</button>
      </div>
    </form>
  );
}

function When({
  cron,
  zone,
  change,
}: Schedule & { change: (part: Partial<Schedule>) => void }): VNode {
  return (
    <div class="fields">
      <Field label="How often">
        {(ties) => (
          <Select
            {...ties}
            value={USUAL.some(([usual]) => usual === cron) ? cron : ""}
            onValue={(chosen) => change({ cron: chosen })}
            options={[...USUAL, ["", "As the expression says"]]}
          />
        )}
      </Field>
      <Field label="Time zone">
        {(ties) => (
          <TextInput
            {...ties}
            list="zones"
            value={zone}
            onValue={(typed) => change({ zone: typed })}
          />
        )}
      </Field>
      <Field label="Cron expression" help="Minute, hour, day of the month, month, day of the week.">
        {(ties) => (
          <TextInput
            {...ties}
            class="long code"
            value={cron}
            onValue={(typed) => change({ cron: typed })}
          />
        )}
      </Field>
      <datalist id="zones">
        {["UTC", ...Intl.supportedValuesOf("timeZone")].map((name) => (
          <option value={name} />
        ))}
      </datalist>
    </div>
  );
}

function Forecast({ cron, zone }: Schedule): VNode {
  const { value, error } = useGet<{ words: string; times: number[] }>(
    "api/cron",
    { cron, zone },
    { keeps: true },
  );
  return (
    <div class="forecast" role="status">
      {error !== undefined ? <p class="cause">{error}</p> : <strong>{value?.words}</strong>}
      <ol class="times">
        {value?.times.map((time) => (
          <li>
            {longMoment(time, zone)} <span class="soft">{fromNow(time)}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}
