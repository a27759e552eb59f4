// The frame around every page, and the way to each.
import { render, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { access, setToken, token } from "./http";
import { useGet } from "./loading";
import { EditJob } from "./pages/edit_job";
import { EditLink } from "./pages/edit_link";
import { Files } from "./pages/files";
import { JobPage } from "./pages/job";
import { Jobs } from "./pages/jobs";
import { Links } from "./pages/links";
import { Query } from "./pages/query";
import { RunPage } from "./pages/run";
import { Runs } from "./pages/runs";
import { SignIn } from "./pages/sign_in";
import { Tables } from "./pages/tables";
import { href, type Route, useRoute } from "./route";
import { Brand, Icon, type IconName } from "./ui/icon";
import { Empty, Loaded } from "./ui/states";
import { capitalised } from "./words";

interface Session {
  user: string;
  version: string;
  row_limit: number;
}

const SECTIONS: [name: string, icon: IconName, ...pages: string[]][] = [
  ["runs", "runs", "run"],
  ["jobs", "jobs", "job", "edit-job"],
  ["links", "links", "edit-link"],
  ["files", "folder"],
  ["tables", "table"],
  ["query", "query"],
];

const THEME_KEY = "ladle.theme";

function pageAt({ page, parameters }: Route, session: Session): VNode {
  const { name, id, kind, job, text, outcome, before, link, path, filter, from, database, table } =
    parameters;
  switch (page) {
    case "runs":
      return <Runs {...{ text, outcome, kind, job, before }} />;
    case "run":
      return <RunPage key={id} id={id} />;
    case "jobs":
      return <Jobs />;
    case "job":
      return <JobPage key={`${kind} ${name}`} kind={kind} name={name} />;
    case "edit-job":
      return <EditJob key={name} name={name} />;
    case "links":
      return <Links />;
    case "edit-link":
      return <EditLink key={name} name={name} />;
    case "files":
      return <Files {...{ link, path, filter, from }} />;
    case "tables":
      return <Tables database={database} table={table} />;
    case "query":
      return <Query database={database} text={text} rowLimit={session.row_limit} />;
    default:
      return <Empty icon="alert" title="There is no such page" />;
  }
}

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const chosen = (dataset.theme || usual) === "dark" ? "light" : "dark";
  // Back at the system's own, the page follows the system again.
  dataset.theme = chosen === usual ? "" : chosen;
  localStorage.setItem(THEME_KEY, dataset.theme);
}

function Frame({ session, onSignOut }: { session: Session; onSignOut: () => void }): VNode {
  const route = useRoute();
  const main = useRef<HTMLElement>(null);
  const isFirst = useRef(true);
  // A new page starts at its top, for the eye and for the Tab key.
  useLayoutEffect(() => {
    if (!isFirst.current) main.current?.focus({ preventScroll: true });
    isFirst.current = false;
    scrollTo(0, 0);
  }, [route.page, route.parameters.before, route.parameters.path, route.parameters.from]);
  return (
    <div class="frame">
      <button class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header class="side">
        <Brand />
        <nav aria-label="Sections">
          {SECTIONS.map(([name, icon, ...pages]) => (
            <a
              href={href(name)}
              aria-current={[name, ...pages].includes(route.page) ? "page" : undefined}
            >
              <Icon name={icon} />
              {capitalised(name)}
            </a>
          ))}
        </nav>
        <footer>
          <small>
            {token() !== null && <div>{session.user}</div>}
            Ladle {session.version}
          </small>
          <button
            class="quiet"
            title="Light or dark"
            aria-label="Light or dark"
            onClick={switchTheme}
          >
            <Icon name="theme" />
          </button>
          {token() !== null && (
            <button class="quiet" title="Sign out" aria-label="Sign out" onClick={onSignOut}>
              <Icon name="leave" />
            </button>
          )}
        </footer>
      </header>
      <main ref={main} tabIndex={-1}>
        {pageAt(route, session)}
      </main>
    </div>
  );
}

function SignedIn({ onSignOut }: { onSignOut: () => void }): VNode {
  return (
    <Loaded from={useGet<Session>("api/session")}>
      {(session) => <Frame session={session} onSignOut={onSignOut} />}
    </Loaded>
  );
}

function Console(): VNode {
  const [needsToken, setNeedsToken] = useState(false);
  const signOut = (): void => {
    setToken(null);
    setNeedsToken(true);
  };
  useLayoutEffect(() => access.addEventListener("refused", signOut), []);
  if (needsToken) return <SignIn onDone={() => setNeedsToken(false)} />;
  return <SignedIn onSignOut={signOut} />;
}

document.documentElement.dataset.theme = localStorage.getItem(THEME_KEY) ?? "";
render(<Console />, document.body.appendChild(document.createElement("div")));
