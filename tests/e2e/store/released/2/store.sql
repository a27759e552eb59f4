BEGIN TRANSACTION;
CREATE TABLE hive_databases (
        name TEXT PRIMARY KEY,
        location TEXT NOT NULL,
        definition TEXT NOT NULL
      );
INSERT INTO "hive_databases" VALUES('shop','ladle:/user/hive/warehouse/shop.db','{"comment":"","owner":"etl","owner_is_role":false,"properties":{}}');
CREATE TABLE hive_functions (
        database_name TEXT NOT NULL,
        name TEXT NOT NULL,
        definition TEXT NOT NULL,
        PRIMARY KEY (database_name, name)
      );
INSERT INTO "hive_functions" VALUES('shop','twice','{"class_name":"","macro":"create macro twice(x decimal(5,2)) x * 2","owner":"etl","resources":[]}');
CREATE TABLE hive_partitions (
        database_name TEXT NOT NULL,
        table_name TEXT NOT NULL,
        name TEXT NOT NULL,
        location TEXT NOT NULL,
        storage TEXT NOT NULL,
        PRIMARY KEY (database_name, table_name, name)
      );
INSERT INTO "hive_partitions" VALUES('shop','visits','day=2024-03-01','ladle:/user/hive/warehouse/shop.db/visits/day=2024-03-01','{"input_format":"org.apache.hadoop.mapred.TextInputFormat","output_format":"org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat","serde":"org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe","serde_properties":{"field.delim":",","serialization.format":","}}');
CREATE TABLE hive_tables (
        database_name TEXT NOT NULL,
        name TEXT NOT NULL,
        location TEXT NOT NULL,
        storage TEXT NOT NULL,
        definition TEXT NOT NULL,
        PRIMARY KEY (database_name, name)
      );
INSERT INTO "hive_tables" VALUES('shop','visits','ladle:/user/hive/warehouse/shop.db/visits','{"input_format":"org.apache.hadoop.mapred.TextInputFormat","output_format":"org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat","serde":"org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe","serde_properties":{"field.delim":",","serialization.format":","}}','{"columns":[{"comment":"where","name":"url","type":"string"},{"comment":"","name":"price","type":"decimal(5,2)"},{"comment":"","name":"tags","type":"array<string>"}],"created_seconds":1798897318,"kind":"managed","owner":"etl","partition_keys":[{"comment":"","name":"day","type":"string"}],"properties":{}}');
INSERT INTO "hive_tables" VALUES('shop','prices','','{"input_format":"org.apache.hadoop.mapred.TextInputFormat","output_format":"org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat","serde":"","serde_properties":{}}','{"columns":[{"comment":"","name":"url","type":"string"},{"comment":"","name":"price","type":"decimal(5,2)"}],"created_seconds":1798897318,"kind":"view","owner":"etl","partition_keys":[],"properties":{},"view":{"expanded":"select url, price from `shop`.visits","original":"select url, price from visits"}}');
INSERT INTO "hive_tables" VALUES('shop','people','ladle:/user/hive/warehouse/shop.db/people','{"buckets":{"columns":["id"],"count":2,"order":[]},"input_format":"org.apache.hadoop.hive.ql.io.orc.OrcInputFormat","output_format":"org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat","serde":"org.apache.hadoop.hive.ql.io.orc.OrcSerde","serde_properties":{"serialization.format":"1"}}','{"columns":[{"comment":"","name":"id","type":"int"},{"comment":"","name":"name","type":"string"}],"constraints":[{"columns":["id"],"expression":"","is_enforced":true,"is_relied_on":false,"name":"nn_f4ea7fef193fc10f","parent_columns":[],"parent_database":"","parent_table":"","sort":3},{"columns":["name"],"expression":"''none''","is_enforced":true,"is_relied_on":false,"name":"dc_cd950880c53e2064","parent_columns":[],"parent_database":"","parent_table":"","sort":4}],"created_seconds":1798897318,"kind":"managed","owner":"etl","partition_keys":[],"properties":{"bucketing_version":"2"}}');
CREATE TABLE intents (
        run_id TEXT PRIMARY KEY,
        clean_up BLOB NOT NULL DEFAULT x'',
        steps BLOB NOT NULL DEFAULT x'',
        steps_done INTEGER NOT NULL DEFAULT 0
      );
CREATE TABLE known_columns (
        directory TEXT PRIMARY KEY,
        witness TEXT NOT NULL,
        columns TEXT NOT NULL
      );
INSERT INTO "known_columns" VALUES('ladle:/user/etl/t','part-m-00000/8/1798897318820513521','[["id","bigint"],["note","string"]]');
CREATE TABLE run_details (
        run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
        samples TEXT NOT NULL DEFAULT '[]',
        log TEXT NOT NULL DEFAULT ''
      );
INSERT INTO "run_details" VALUES(2,'[[5,0],[54,2]]','Transferred 2 rows.
The files are in ladle:/newer
');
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
      , sqoop2_job_id INTEGER REFERENCES sqoop2_jobs ON DELETE SET NULL, started_from TEXT NOT NULL DEFAULT 'command', rows_read INTEGER, rows_expected INTEGER, stop_requests INTEGER NOT NULL DEFAULT 0, changed_nothing INTEGER NOT NULL DEFAULT 0);
INSERT INTO "runs" VALUES(1,1,'nightly','import','jdbc:sqlite:shop.db t','','etl',1798897318804,1798897318853,'succeeded',2,8,'','history-ee19b0589c23cfd1',NULL,'command',2,NULL,0,0);
INSERT INTO "runs" VALUES(2,NULL,'newer','sqoop2','shop: t','files: /newer','root',1798897319419,1798897319474,'succeeded',2,12,'','history-58fd9d1343606622',1,'server',2,2,0,0);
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
INSERT INTO "saved_jobs" VALUES(1,'nightly','import','{"asks_for_password":false,"connection_parameters":{},"extra":[],"flags":{"check-column":"id","connect":"jdbc:sqlite:shop.db","incremental":"append","num-mappers":"1","password":"********","table":"t","username":"etl"},"properties":{}}',X'CA55FBD3C90B995E047FEBCB4ABD9814C20F00F3C88943A0F2C0FF4C7A4C9A49081F5520796AA9043933AE7E6EEA7B2536E035D96BDFA912516F50B09C42FAAAB059F78D54412941','2','/home/etl/.ladle','etl',1798897318665);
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
INSERT INTO "schedules" VALUES(NULL,1,'30 2 * * *','Asia/Shanghai',3,60,1,1,'root',1798914600,0,0,0);
CREATE TABLE server_tokens (
        name TEXT PRIMARY KEY,
        hash TEXT NOT NULL UNIQUE,
        created_at INTEGER NOT NULL DEFAULT (round(unixepoch('subsec') * 1000))
      );
INSERT INTO "server_tokens" VALUES('guest','310e523f9fb070017baccb733b6a0eab7398b1a9043cf35d8fc1974c919c0beb',1798897318986);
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
INSERT INTO "sqoop2_jobs" VALUES(1,'newer',2,1,'{"fromJobConfig.tableName":"t","incrementalRead.checkColumn":"id","incrementalRead.lastValue":"2"}','{"toJobConfig.outputDirectory":"/newer"}','{}',1,'root',1798897319274,'root',1798897319274,NULL,NULL);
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
INSERT INTO "sqoop2_links" VALUES(1,'files','hdfs-connector','{}',X'',1,'root',1798897319234,'root',1798897319234);
INSERT INTO "sqoop2_links" VALUES(2,'shop','generic-jdbc-connector','{"linkConfig.connectionString":"jdbc:sqlite:shop.db","linkConfig.jdbcDriver":"org.sqlite.JDBC","linkConfig.username":"etl"}',X'82AF517B101FAAE4DD6293E7B5979786DA0BF47EC100E67EFE944AC34E4649286F32FB181205ABF8F463EDA799FB41BA1C5E1D8A34B840F19B210D93237A40D04CCCDE1704E523CA2A0073731CCB20F36E5F64891DF7CDD1FE6E59F0DD9C71740C2844353D5B08D59ABDDEE2AADB1E9E8EABFB665A533C43E7E02F947B691B6DF585D0C77ACA5B51BBE47FBF3732A0D2C153C299D0373AF595CB2CC11B833EB4C9378F457DB88E03BCFDAC3AB806995CD180F099DE322BA359F77267DEB637D3DD682E',1,'root',1798897319251,'root',1798897319251);
CREATE INDEX hive_tables_by_location ON hive_tables (location);
CREATE INDEX hive_partitions_by_location ON hive_partitions (location);
CREATE INDEX runs_by_job_id ON runs (job_id);
CREATE INDEX runs_by_job ON runs (job);
CREATE INDEX runs_by_outcome ON runs (outcome);
CREATE INDEX runs_by_sqoop2_job_id ON runs (sqoop2_job_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('saved_jobs',1);
INSERT INTO "sqlite_sequence" VALUES('runs',2);
INSERT INTO "sqlite_sequence" VALUES('sqoop2_links',2);
INSERT INTO "sqlite_sequence" VALUES('sqoop2_jobs',1);
COMMIT;
PRAGMA user_version = 2;
