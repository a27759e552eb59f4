// Sqoop 2's own calls, by which links and jobs are read and saved.
import { call } from "./http";
import { type Loading, useLoad } from "./loading";
import type { Complaint } from "./ui/field";

export const HDFS_CONNECTOR = "hdfs-connector";
export const JDBC_CONNECTOR = "generic-jdbc-connector";

export interface Input {
  name: string;
  type: "STRING" | "INTEGER" | "LONG" | "BOOLEAN" | "ENUM" | "LIST" | "MAP" | "DATETIME";
  sensitive: boolean;
  validators: { "validator-class": string }[];
  /** A map is an object, and anything else is form-encoded text. */
  value?: string | Record<string, string>;
  values?: string;
}

export interface Forms {
  configs: { name: string; inputs: Input[] }[];
}

/** Has NAME.label, NAME.help and perhaps NAME.example for each form and input. */
export type Resources = Record<string, string | undefined>;

export type Direction = "FROM" | "TO";

export interface Connector {
  name: string;
  "link-config": Forms;
  "job-config": Partial<Record<Direction, Forms>>;
  "all-config-resources": Resources;
}

export interface Driver {
  "job-config": Forms;
  "all-config-resources": Resources;
}

interface Audit {
  id: number;
  name: string;
  enabled: boolean;
  "creation-user": string | null;
  "creation-date": number;
  "update-user": string | null;
  "update-date": number;
}

export interface Link extends Audit {
  "connector-name": string;
  "link-config-values": Forms;
}

export interface Job extends Audit {
  "from-link-name": string;
  "to-link-name": string;
  "from-connector-name": string;
  "to-connector-name": string;
  "from-config-values": Forms;
  "to-config-values": Forms;
  "driver-config-values": Forms;
}

/** By the name of a form or an input. */
export type Complaints = Record<string, Complaint[] | undefined>;

export const UNSAVED: Audit = {
  id: -1,
  name: "",
  enabled: true,
  "creation-user": null,
  "creation-date": 0,
  "update-user": null,
  "update-date": 0,
};

export function decode(text: string): string {
  return decodeURIComponent(text.replaceAll("+", " "));
}

/** Names are encoded twice. A dot is too, since a browser would take ".." for a step back. */
export function addressOf(kind: "link" | "job", name: string): string {
  const once = encodeURIComponent(name).replaceAll(".", "%2E");
  return `sqoop/v1/${kind}/${encodeURIComponent(once)}`;
}

async function all<T>(kind: string, signal: AbortSignal): Promise<T[]> {
  const answer = await call<Record<string, T[]>>("GET", `sqoop/v1/${kind}/all`, { signal });
  return answer[`${kind}s`] ?? [];
}

export function useLinks(): Loading<Link[]> {
  return useLoad("links", (signal) => all<Link>("link", signal));
}

export interface Definitions {
  connectors: Connector[];
  driver: Driver;
  links: Link[];
  jobs: Job[];
}

/** Reads them again when `version` changes. */
export function useDefinitions(version?: number): Loading<Definitions> {
  return useLoad(
    String(version),
    async (signal) => {
      const [connectors, driver, links, jobs] = await Promise.all([
        all<Connector>("connector", signal),
        call<Driver>("GET", "sqoop/v1/driver", { signal }),
        all<Link>("link", signal),
        all<Job>("job", signal),
      ]);
      return { connectors, driver, links, jobs };
    },
    { keeps: true },
  );
}

/** Gives the complaints about each set of forms. Nothing is saved if one is an error. */
export async function save(
  kind: "link" | "job",
  entity: Link | Job,
  oldName?: string,
): Promise<Complaints[]> {
  const answer = await call<{ "validation-result": Complaints[] }>(
    oldName === undefined ? "POST" : "PUT",
    oldName === undefined ? `sqoop/v1/${kind}` : addressOf(kind, oldName),
    { body: { [`${kind}s`]: [entity] } },
  );
  return answer["validation-result"];
}

export function messagesOf(status: Complaint["status"], all: Complaints[]): string[] {
  const complaints = all.flatMap((some) => Object.values(some).flatMap((list) => list ?? []));
  return [...new Set(complaints.filter((one) => one.status === status).map((one) => one.message))];
}

export function inputsOf(forms: Forms): Input[] {
  return forms.configs.flatMap(({ inputs }) => inputs);
}

/** Of the input with this name in any of the forms. Empty if it is unset. */
export function textOf(forms: Forms, name: string): string {
  const value = inputsOf(forms).find((input) => input.name.endsWith(`.${name}`))?.value;
  return typeof value === "string" ? decode(value) : "";
}

export function withValue(forms: Forms, name: string, value: Input["value"]): Forms {
  const configs = forms.configs.map((config) => ({
    ...config,
    inputs: config.inputs.map((input) => (input.name === name ? { ...input, value } : input)),
  }));
  return { ...forms, configs };
}

export function titleOf(connector?: Connector): string {
  return connector?.["all-config-resources"]["connector.name"] ?? connector?.name ?? "";
}
