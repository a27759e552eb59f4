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
INSERT INTO "hive_tables" VALUES('shop','visits','ladle:/user/hive/warehouse/shop.db/visits','{"input_format":"org.apache.hadoop.mapred.TextInputFormat","output_format":"org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat","serde":"org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe","serde_properties":{"field.delim":",","serialization.format":","}}','{"columns":[{"comment":"where","name":"url","type":"string"},{"comment":"","name":"price","type":"decimal(5,2)"},{"comment":"","name":"tags","type":"array<string>"}],"created_seconds":1798911817,"kind":"managed","owner":"etl","partition_keys":[{"comment":"","name":"day","type":"string"}],"properties":{}}');
INSERT INTO "hive_tables" VALUES('shop','prices','','{"input_format":"org.apache.hadoop.mapred.TextInputFormat","output_format":"org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat","serde":"","serde_properties":{}}','{"columns":[{"comment":"","name":"url","type":"string"},{"comment":"","name":"price","type":"decimal(5,2)"}],"created_seconds":1798911817,"kind":"view","owner":"etl","partition_keys":[],"properties":{},"view":{"expanded":"select url, price from `shop`.visits","original":"select url, price from visits"}}');
INSERT INTO "hive_tables" VALUES('shop','people','ladle:/user/hive/warehouse/shop.db/people','{"buckets":{"columns":["id"],"count":2,"order":[]},"input_format":"org.apache.hadoop.hive.ql.io.orc.OrcInputFormat","output_format":"org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat","serde":"org.apache.hadoop.hive.ql.io.orc.OrcSerde","serde_properties":{"serialization.format":"1"}}','{"columns":[{"comment":"","name":"id","type":"int"},{"comment":"","name":"name","type":"string"}],"constraints":[{"columns":["id"],"expression":"","is_enforced":true,"is_relied_on":false,"name":"nn_49246ccd6f7a970d","parent_columns":[],"parent_database":"","parent_table":"","sort":3},{"columns":["name"],"expression":"''none''","is_enforced":true,"is_relied_on":false,"name":"dc_99e5a8214d0710ce","parent_columns":[],"parent_database":"","parent_table":"","sort":4}],"created_seconds":1798911817,"kind":"managed","owner":"etl","partition_keys":[],"properties":{"bucketing_version":"2"}}');
CREATE TABLE intents (
        run_id TEXT PRIMARY KEY,
        clean_up BLOB NOT NULL DEFAULT x'',
        steps BLOB NOT NULL DEFAULT x'',
        steps_done INTEGER NOT NULL DEFAULT 0
      );
INSERT INTO "intents" VALUES('4066e7610169f7e4',X'82A26664657461696C80646B696E646561626F7574A26664657461696CA1647061746878316C61646C653A2F757365722F65746C2F2E6C61646C652D73746167696E672D343036366537363130313639663765342D30646B696E646672656D6F7665',X'',0);
CREATE TABLE known_columns (
        directory TEXT PRIMARY KEY,
        witness TEXT NOT NULL,
        columns TEXT NOT NULL
      );
INSERT INTO "known_columns" VALUES('ladle:/user/etl/t','part-m-00000/8/1798911817380760470','[["id","bigint"],["note","string"]]');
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
INSERT INTO "resumable" VALUES('4066e7610169f7e4','87c8b18bda7ca1f9','ladle:/user/etl/long','0.4.0',X'A5692D2D636F6E6E6563741B6525895C8C46AB836D2D2D6E756D2D6D6170706572731B65CD25028F98F158672D2D7461626C651BBBCC12EE0C98BEC96A74686520736F757263651B4098027D65B7F45F6D7468652074696D65207A6F6E651B31173C1A9B9B93FE','open','',X'A365696E707574A375746865206B6579206F66207461626C65206C6F6E671B1C4793E18E1E1C4B73746865206C697374206F6620636F6C756D6E731B195AC85EEBE3FE4F7374686520746172676574277320666F726D61741B2D06800538D394C26C736F757263655F66696C6573006673706C69747382A36D69735F72657065617461626C65F46672616E67657381781D2822696422203C2031303031204F522022696422204953204E554C4C2968736E617073686F746131A36D69735F72657065617461626C65F46672616E676573816E2822696422203E3D20313030312968736E617073686F746131',2,0,1798911817,1798911817);
CREATE TABLE resumable_receipts (
        run_id TEXT NOT NULL REFERENCES resumable ON DELETE CASCADE,
        split INTEGER NOT NULL,
        receipt BLOB NOT NULL,
        PRIMARY KEY (run_id, split)
      );
INSERT INTO "resumable_receipts" VALUES('4066e7610169f7e4',0,X'A9686261645F726F77736065627974657319170569636865636B73756D738066636F756E7473A0656E6F7465738064726F77731903E86573706C6974006673746167656476617474656D70742D302D706172742D6D2D3030303030657374616D701B2213B57968D06664');
CREATE TABLE run_details (
        run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
        samples TEXT NOT NULL DEFAULT '[]',
        log TEXT NOT NULL DEFAULT ''
      , transfers TEXT NOT NULL DEFAULT '[]');
INSERT INTO "run_details" VALUES(1,'[]','','[{"table":"t","directory":"ladle:/user/etl/t","outcome":"succeeded","error":null,"rows":2,"bytes":8,"bad_rows":0,"bad_rows_file":null,"watermark":{"column":"id","before":null,"after":"2"},"seconds":{"planning":0.002,"moving":0.009,"publishing":0.032},"notes":[]}]');
INSERT INTO "run_details" VALUES(2,'[]','','[{"table":"long","directory":null,"outcome":"failed","error":"row with id = 2000: column note: \"a,b\" contains the field delimiter; add --escaped-by ''\\\\'' or --optionally-enclosed-by ''\"'', or choose another --fields-terminated-by, or accept the loss with --allow delimiters; 1 of 2 splits are kept, and the same command with --resume goes on from them","rows":0,"bytes":0,"bad_rows":0,"bad_rows_file":null,"watermark":null,"seconds":{"planning":0.002,"moving":0.008,"publishing":0.0},"notes":[]}]');
INSERT INTO "run_details" VALUES(3,'[[4,0],[29,2]]','Transferred 2 rows.
The files are in ladle:/newer
','[{"table":"t","directory":"ladle:/newer","outcome":"succeeded","error":null,"rows":2,"bytes":12,"bad_rows":0,"bad_rows_file":null,"watermark":{"column":"id","before":"0","after":"2"},"seconds":{"planning":0.002,"moving":0.006,"publishing":0.021},"notes":[]}]');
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
INSERT INTO "runs" VALUES(1,1,'nightly','import','jdbc:sqlite:shop.db t','','etl',1798911817378,1798911817426,'succeeded',2,8,'','history-c928fb39bded47ca',NULL,'command',2,NULL,0,0);
INSERT INTO "runs" VALUES(2,NULL,'','import','jdbc:sqlite:shop.db long','','etl',1798911817583,1798911817600,'failed',0,0,'long: row with id = 2000: column note: "a,b" contains the field delimiter; add --escaped-by ''\\'' or --optionally-enclosed-by ''"'', or choose another --fields-terminated-by, or accept the loss with --allow delimiters; 1 of 2 splits are kept, and the same command with --resume goes on from them','history-4b4e7a7766dc9c87',NULL,'command',1000,NULL,0,1);
INSERT INTO "runs" VALUES(3,NULL,'newer','sqoop2','shop: t','files: /newer','root',1798911818169,1798911818200,'succeeded',2,12,'','history-5c819e09297c6d87',1,'server',2,2,0,0);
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
INSERT INTO "saved_jobs" VALUES(1,'nightly','import','{"asks_for_password":false,"connection_parameters":{},"extra":[],"flags":{"check-column":"id","connect":"jdbc:sqlite:shop.db","incremental":"append","num-mappers":"1","password":"********","table":"t","username":"etl"},"properties":{}}',X'A4EA777EDC1D784E79723E734F806EFFAA6DFFC4D9D26B4E353C3A7A036586DC70B7BE6F656A4D6E7839AE9DC08CA031BE90D63EE93D3C768267BFD28D10D6A8CB5EB98EC9A2766B','2','/home/etl/.ladle','etl',1798911817259);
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
INSERT INTO "server_tokens" VALUES('guest','2f0b74b3314fa2fd633ac426762bc24f3b082299766c9227d3435a4aa529507a',1798911817709);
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
      , last_load BLOB);
INSERT INTO "sqoop2_jobs" VALUES(1,'newer',2,1,'{"fromJobConfig.tableName":"t","incrementalRead.checkColumn":"id","incrementalRead.lastValue":"2"}','{"toJobConfig.outputDirectory":"/newer"}','{}',1,'root',1798911818038,'root',1798911818193,NULL,NULL,NULL);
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
INSERT INTO "sqoop2_links" VALUES(1,'files','hdfs-connector','{}',X'',1,'root',1798911817970,'root',1798911817970);
INSERT INTO "sqoop2_links" VALUES(2,'shop','generic-jdbc-connector','{"linkConfig.connectionString":"jdbc:sqlite:shop.db","linkConfig.jdbcDriver":"org.sqlite.JDBC","linkConfig.username":"etl"}',X'68BF724DB40A41CDA14511774BE8888061749C659BECEE555F146BB3D7474920A5A4ABEE7C56A9F0D1C746F9253A57D67739681B43C7478A7FF87BF2BBDBD0A50311E1733F2FD7E10E83918D2AE57AF1B51ACADDCF3CA4877A510F3C9DF6A8824547A9DC56AE225B38FE5D70524B5DE42BA01E25A6E5D101249885B2C6593BE7D740ED2F78FCC3609C069D949927AA8E977CD8D5E91F1EB5DD9F1D6AA3C494955B212EDC67AB0B3AA754D76BEF7F3CBC513B823868B1CDFA13E2E5C9F5C0BCE1239CB0',1,'root',1798911817994,'root',1798911817994);
CREATE INDEX hive_tables_by_location ON hive_tables (location);
CREATE INDEX hive_partitions_by_location ON hive_partitions (location);
CREATE INDEX runs_by_job_id ON runs (job_id);
CREATE INDEX runs_by_job ON runs (job);
CREATE INDEX runs_by_outcome ON runs (outcome);
CREATE INDEX runs_by_sqoop2_job_id ON runs (sqoop2_job_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('saved_jobs',1);
INSERT INTO "sqlite_sequence" VALUES('runs',3);
INSERT INTO "sqlite_sequence" VALUES('sqoop2_links',2);
INSERT INTO "sqlite_sequence" VALUES('sqoop2_jobs',1);
COMMIT;
PRAGMA user_version = 3;
