#include "store/migrations.h"

#include <array>

namespace ladle {
namespace {

constexpr std::array kMigrations = {
    R"sql(
      -- A run that has staged something. `steps` is empty except while it commits.
      -- Both lists are CBOR arrays of {kind, detail}.
      CREATE TABLE intents (
        run_id TEXT PRIMARY KEY,
        clean_up BLOB NOT NULL DEFAULT x'',
        steps BLOB NOT NULL DEFAULT x'',
        steps_done INTEGER NOT NULL DEFAULT 0
      );

      -- The columns of a directory's files, as of the last import that added to it. They hold while
      -- `witness` describes its latest file. `columns` is JSON: [[name, kind], ...].
      CREATE TABLE known_columns (
        directory TEXT PRIMARY KEY,
        witness TEXT NOT NULL,
        columns TEXT NOT NULL
      );

      -- The Hive catalog, in the metastore's terms. Names are in lower case and locations are URLs.
      -- `definition` and `storage` are JSON, as hive/catalog/store_catalog.cc writes it.
      CREATE TABLE hive_databases (
        name TEXT PRIMARY KEY,
        location TEXT NOT NULL,
        definition TEXT NOT NULL
      );
      CREATE TABLE hive_tables (
        database_name TEXT NOT NULL,
        name TEXT NOT NULL,
        location TEXT NOT NULL,
        storage TEXT NOT NULL,
        definition TEXT NOT NULL,
        PRIMARY KEY (database_name, name)
      );
      CREATE INDEX hive_tables_by_location ON hive_tables (location);
      -- `name` is as SHOW PARTITIONS prints it: day=2020-01-01/hour=7.
      CREATE TABLE hive_partitions (
        database_name TEXT NOT NULL,
        table_name TEXT NOT NULL,
        name TEXT NOT NULL,
        location TEXT NOT NULL,
        storage TEXT NOT NULL,
        PRIMARY KEY (database_name, table_name, name)
      );
      CREATE INDEX hive_partitions_by_location ON hive_partitions (location);

      -- docs/saved-jobs.md says what each column holds. Times are milliseconds since 1970, in UTC.
      -- No id is used twice, so a lock or a step that names one never meets another job.
      CREATE TABLE saved_jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        tool TEXT NOT NULL,
        definition TEXT NOT NULL,
        secrets BLOB NOT NULL,
        last_value TEXT,
        last_home TEXT NOT NULL DEFAULT '',
        created_by TEXT NOT NULL,
        created_at INTEGER NOT NULL DEFAULT (round(unixepoch('subsec') * 1000))
      );
      CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        job_id INTEGER REFERENCES saved_jobs ON DELETE SET NULL,
        job TEXT NOT NULL,
        tool TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        started_by TEXT NOT NULL,
        started_at INTEGER NOT NULL DEFAULT (round(unixepoch('subsec') * 1000)),
        ended_at INTEGER,
        outcome TEXT NOT NULL DEFAULT 'running',
        rows INTEGER,
        bytes INTEGER,
        error TEXT NOT NULL DEFAULT '',
        lock_name TEXT NOT NULL
      );
      CREATE INDEX runs_by_job_id ON runs (job_id);
      CREATE INDEX runs_by_job ON runs (job);
      CREATE INDEX runs_running ON runs (outcome) WHERE outcome = 'running';
    )sql",
    R"sql(
      -- docs/sqoop2-connectors.md says what each column holds.
      CREATE TABLE sqoop2_links (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        connector TEXT NOT NULL,
        definition TEXT NOT NULL,
        secrets BLOB NOT NULL,
        enabled INTEGER NOT NULL,
        created_by TEXT NOT NULL,
        created_at INTEGER NOT NULL DEFAULT (round(unixepoch('subsec') * 1000)),
        updated_by TEXT NOT NULL,
        updated_at INTEGER NOT NULL DEFAULT (round(unixepoch('subsec') * 1000))
      );
      CREATE TABLE sqoop2_jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        from_link INTEGER NOT NULL REFERENCES sqoop2_links,
        to_link INTEGER NOT NULL REFERENCES sqoop2_links,
        from_values TEXT NOT NULL,
        to_values TEXT NOT NULL,
        driver_values TEXT NOT NULL,
        enabled INTEGER NOT NULL,
        created_by TEXT NOT NULL,
        created_at INTEGER NOT NULL DEFAULT (round(unixepoch('subsec') * 1000)),
        updated_by TEXT NOT NULL,
        updated_at INTEGER NOT NULL DEFAULT (round(unixepoch('subsec') * 1000)),
        unsure_value TEXT,
        seen_files TEXT
      );

      -- docs/runs.md says what each column holds.
      ALTER TABLE runs ADD COLUMN sqoop2_job_id INTEGER REFERENCES sqoop2_jobs ON DELETE SET NULL;
      ALTER TABLE runs ADD COLUMN started_from TEXT NOT NULL DEFAULT 'command';
      ALTER TABLE runs ADD COLUMN rows_read INTEGER;
      ALTER TABLE runs ADD COLUMN rows_expected INTEGER;
      ALTER TABLE runs ADD COLUMN stop_requests INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE runs ADD COLUMN changed_nothing INTEGER NOT NULL DEFAULT 0;
      DROP INDEX runs_running;
      CREATE INDEX runs_by_outcome ON runs (outcome);
      CREATE INDEX runs_by_sqoop2_job_id ON runs (sqoop2_job_id);
      CREATE TABLE run_details (
        run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
        samples TEXT NOT NULL DEFAULT '[]',
        log TEXT NOT NULL DEFAULT ''
      );

      -- As jobs/schedules.h describes them. Times are seconds since 1970.
      CREATE TABLE schedules (
        job_id INTEGER UNIQUE REFERENCES saved_jobs ON DELETE CASCADE,
        sqoop2_job_id INTEGER UNIQUE REFERENCES sqoop2_jobs ON DELETE CASCADE,
        cron TEXT NOT NULL,
        zone TEXT NOT NULL,
        retries INTEGER NOT NULL,
        retry_delay_seconds INTEGER NOT NULL,
        catches_up INTEGER NOT NULL,
        is_paused INTEGER NOT NULL,
        user TEXT NOT NULL,
        next_at INTEGER NOT NULL,
        run_id INTEGER NOT NULL DEFAULT 0,
        retries_left INTEGER NOT NULL DEFAULT 0,
        retry_at INTEGER NOT NULL DEFAULT 0
      );

      -- Permanent functions and macros. `definition` is JSON, as hive/catalog/store_records.cc has it.
      CREATE TABLE hive_functions (
        database_name TEXT NOT NULL,
        name TEXT NOT NULL,
        definition TEXT NOT NULL,
        PRIMARY KEY (database_name, name)
      );

      -- `hash` is the token's SHA-256, in hexadecimal.
      CREATE TABLE server_tokens (
        name TEXT PRIMARY KEY,
        hash TEXT NOT NULL UNIQUE,
        created_at INTEGER NOT NULL DEFAULT (round(unixepoch('subsec') * 1000))
      );
    )sql",
    R"sql(
      -- docs/runs.md says what it holds.
      ALTER TABLE run_details ADD COLUMN transfers TEXT NOT NULL DEFAULT '[]';

      -- docs/sqoop2-connectors.md says what it holds.
      ALTER TABLE sqoop2_jobs ADD COLUMN last_load BLOB;

      -- See jobs/resume/kept_runs.h.
      CREATE TABLE resumable (
        run_id TEXT PRIMARY KEY,
        job TEXT NOT NULL,
        target TEXT NOT NULL,
        release TEXT NOT NULL,
        command BLOB NOT NULL,
        state TEXT NOT NULL DEFAULT 'open',
        series TEXT NOT NULL DEFAULT '',
        plan BLOB,
        splits INTEGER NOT NULL DEFAULT 0,
        resumed INTEGER NOT NULL DEFAULT 0,
        started_at INTEGER NOT NULL DEFAULT (unixepoch()),
        touched_at INTEGER NOT NULL DEFAULT (unixepoch())
      );
      CREATE TABLE resumable_receipts (
        run_id TEXT NOT NULL REFERENCES resumable ON DELETE CASCADE,
        split INTEGER NOT NULL,
        receipt BLOB NOT NULL,
        PRIMARY KEY (run_id, split)
      );
    )sql",
};

}  // namespace

std::span<const char* const> Migrations() { return kMigrations; }

}  // namespace ladle
